import type { WllamaLogger } from "@wllama/wllama";

const KEPT_LINES = 6;

/** Keeps llama.cpp's last errors: wllama logs why a call failed, and rejects without saying. */
export class WllamaLog implements WllamaLogger {
  #lines: string[] = [];

  debug(): void {}
  log(): void {}
  warn(): void {}

  /** An arrow function, because wllama calls it without `this`. */
  readonly error = (line: unknown): void => {
    if (typeof line !== "string" || line.startsWith("Stack trace") || !line.trim()) return;
    this.#lines = [...this.#lines, line.trim()].slice(-KEPT_LINES);
  };

  takeErrors(): string {
    return this.#lines.splice(0).join("\n");
  }
}
