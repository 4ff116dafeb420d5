import { type CallFormat, callFormatOf } from "../call-formats.ts";
import type { GgufChoice } from "../local-choice.ts";
import type { GgufHeader } from "./gguf-header.ts";

export interface GgufTraits {
  /** Whether the file's chat template renders tools. llama.cpp then writes and reads calls itself. */
  templateHasTools: boolean;
  /** For a template that does not. */
  format: CallFormat;
  canThink: boolean;
}

export function traitsOf({ modelId }: GgufChoice, { chatTemplate }: GgufHeader): GgufTraits {
  return {
    templateHasTools: /\btools\b/.test(chatTemplate) && chatTemplate.includes("tool_calls"),
    format: callFormatOf(modelId),
    canThink: chatTemplate.includes("enable_thinking"),
  };
}
