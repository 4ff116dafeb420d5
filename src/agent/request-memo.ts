/**
 * Remembers what a function gave for the texts of one request, until a request comes that lacks them. Each request
 * mostly repeats the one before. It goes by content, since hooks may change or replace any message.
 */
export class RequestMemo<Result> {
  readonly #compute: (text: string) => Result;
  readonly #entries = new Map<string, { result: Result; isUsed: boolean }>();

  constructor(compute: (text: string) => Result) {
    this.#compute = compute;
  }

  /** Begins a request, and gives the function to use for it. */
  next(): (text: string) => Result {
    const entries = this.#entries;
    entries.forEach((entry, text) => (entry.isUsed ? (entry.isUsed = false) : entries.delete(text)));
    return (text) => {
      let entry = entries.get(text);
      if (!entry) entries.set(text, (entry = { result: this.#compute(text), isUsed: true }));
      entry.isUsed = true;
      return entry.result;
    };
  }
}
