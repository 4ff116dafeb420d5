import type { LoadEngine } from "./engine-slot.ts";
import { loadWllama } from "./gguf/load-wllama.ts";
import { loadWebLlm } from "./web-llm/load-web-llm.ts";

export const loadEngine: LoadEngine = (choice, { signal, onProgress }) =>
  choice.kind === "gguf" ? loadWllama(choice, signal) : loadWebLlm(choice, onProgress);
