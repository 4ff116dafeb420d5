import { LONGEST_TIMER_MS } from "../../agent/longest-timer.ts";

const LARGEST_BODY_BYTES = 128 * 1024 * 1024;

/** A signal that aborts with another one, or after a time in which it was not fed. */
export class Watchdog {
  /** The other signal has aborted. Its own getter is slow enough to show in a stream of small deltas. */
  isCalledOff = false;

  readonly #controller = new AbortController();
  readonly #outer: AbortSignal;
  readonly #patienceMs: number;
  readonly #abort = () => this.#controller.abort();
  readonly #callOff = () => {
    this.isCalledOff = true;
    this.#abort();
  };
  #timer?: ReturnType<typeof setTimeout>;
  #expiring = false;

  constructor(patienceMs: number, outer: AbortSignal) {
    this.#outer = outer;
    this.#patienceMs = patienceMs;
    if (outer.aborted) this.#callOff();
    outer.addEventListener("abort", this.#callOff);
    this.feed();
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  feed(): void {
    if (!this.#expiring) this.#arm(this.#patienceMs);
  }

  /** Sets a deadline that feeding no longer moves. */
  expireIn(milliseconds: number): void {
    if (!this.#expiring) this.#arm(milliseconds);
    this.#expiring = true;
  }

  /** Also lets go of a response that was not read to its end. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#outer.removeEventListener("abort", this.#callOff);
    this.#abort();
  }

  #arm(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#abort, Math.min(milliseconds, LONGEST_TIMER_MS));
  }
}

/** Passes on a response's text as it arrives. The request must have been sent with the watchdog's signal. */
export async function readBody(
  response: Response,
  watchdog: Watchdog,
  onText: (text: string) => void,
): Promise<"ended" | "broken" | "silent" | "too-large"> {
  if (!response.body) return "ended";
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  for (let size = 0; size <= LARGEST_BODY_BYTES;) {
    watchdog.feed();
    const next = await reader.read().catch(() => undefined);
    if (!next) return watchdog.signal.aborted ? "silent" : "broken";
    const text = decoder.decode(next.value, { stream: !next.done });
    if (text) onText(text);
    if (next.done) return "ended";
    size += next.value.length;
  }
  return "too-large";
}
