import type { JsonObject } from "../../agent/json.ts";
import { checkLevel } from "../limits.ts";
import type { Token } from "./tokenize-line.ts";

/** Ends a string whose rest was left out of a capture. */
export const CUT_MARK = "…";

interface Level {
  container: JsonObject | unknown[];
  key?: string;
}

/** Builds a value from tokens, as far as they go, and notes whether they were a whole and proper one. */
export class LiteralBuilder {
  value: unknown;
  flawed = false;
  /** Some text in it was no token at all. */
  unreadable = false;
  readonly #levels: Level[] = [];
  /** Held back, since Python continues a string with the next one and dots may follow it. */
  #string: string | undefined;
  #separated = true;

  get open(): boolean {
    return this.#levels.length > 0;
  }

  push(token: Token): void {
    if (token.kind === "string") {
      this.#string = (this.#string ?? "") + token.text;
      return;
    }
    if (token.kind === "elision") {
      this.flawed = true;
      if (this.#string !== undefined) this.#string += CUT_MARK;
    }
    this.flush();
    if (token.kind === "scalar") this.#add(JSON.parse(token.json));
    else if (token.kind === "mark") this.#mark(token.json);
  }

  flush(): void {
    if (this.#string !== undefined) this.#add(this.#string);
    this.#string = undefined;
  }

  #mark(mark: string): void {
    if (mark === "{" || mark === "[") {
      const container = mark === "{" ? {} : [];
      this.#add(container);
      checkLevel(this.#levels.push({ container }));
    } else if (mark === "}" || mark === "]") {
      const level = this.#levels.pop();
      if (level?.key !== undefined || Array.isArray(level?.container) !== (mark === "]")) this.flawed = true;
    }
    this.#separated = mark !== "}" && mark !== "]";
  }

  #add(value: unknown): void {
    if (!this.#separated) this.flawed = true;
    this.#separated = false;
    const level = this.#levels.at(-1);
    if (!level) this.value = value;
    else if (Array.isArray(level.container)) level.container.push(value);
    else if (level.key !== undefined) {
      // An assignment to `__proto__` would not make a key.
      Object.defineProperty(level.container, level.key, {
        value,
        enumerable: true,
        writable: true,
        configurable: true,
      });
      level.key = undefined;
    } else if (typeof value === "string" || typeof value === "number") level.key = String(value);
    else this.flawed = true;
  }
}
