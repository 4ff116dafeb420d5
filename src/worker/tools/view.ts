import type { ToolResultPart } from "../../agent/message.ts";
import type { ToolDefinition, ToolProgress } from "../../agent/tool.ts";
import type { Question } from "../../tools/built-in-tool.ts";
import type { AvailableTool } from "../host.ts";

declare module "../pending.ts" {
  interface PendingKinds {
    question: { request: Question; answer: string };
  }
}

declare module "../topics.ts" {
  interface Topics {
    /** The latest report from a tool that was called by hand. */
    "hand-call-progress": ToolProgress & { toolCallId: string };
  }
}

/** A row of the Tools panel. `description` is the tool's own, not its override. */
export interface ToolEntry extends ToolDefinition, Pick<AvailableTool, "onByDefault" | "asks"> {
  key: string;
  source: AvailableTool["source"] | "workspace";
  /** What it adds to each request under the conversation's protocol, estimated. */
  tokens: number;
}

export interface HandResult extends Pick<ToolResultPart, "output" | "isError" | "attachments"> {
  /** Absent when the arguments did not fit the schema, and nothing ran. */
  tookMs?: number;
}

export interface FileEntry {
  path: string;
  characters: number;
}
