import { FailureError } from "../agent/failure.ts";
import type { JsonSchema } from "../agent/json.ts";
import { LONGEST_TIMER_MS } from "../agent/longest-timer.ts";
import { say } from "../agent/say.ts";
import type { RpcTraffic, ToolProgress } from "../agent/tool.ts";
import type { ServerConfig } from "./server-config.ts";

/** A server's question to the user: a form to fill in, or a page to visit. */
export type Elicitation = { server: string; message: string } & (
  { mode: "form"; schema: JsonSchema } | { mode: "url"; url: string }
);

export type ElicitationAnswer =
  | { action: "accept"; content?: Record<string, string | number | boolean | string[]> }
  | { action: "decline" | "cancel" };

/** The signal aborts when the question is withdrawn. */
export type Elicit = (
  question: Elicitation,
  signal: AbortSignal,
  toolCallId?: string,
) => Promise<ElicitationAnswer>;

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?(progress: ToolProgress): void;
  onTraffic?(traffic: RpcTraffic): void;
  /** Without it, the server's questions are declined. */
  elicit?: Elicit;
}

/** The SDK emits progress for each round of elicitation. We hide it, as the server did not send it. */
const SDKS_OWN_PROGRESS = "Fulfilling input required by";
const DEFAULT_TIMEOUT_MS = 60_000;

/**
 * One request to a server, with its progress and elicitations. It has its own timeout, because the
 * SDK's keeps running while the user answers a question, and reports an abort as a timeout.
 */
export class RpcCall {
  readonly signal: AbortSignal;
  readonly options: CallOptions;
  readonly #server: ServerConfig;
  readonly #abort = new AbortController();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #pauses = 0;

  constructor(server: ServerConfig, options: CallOptions) {
    this.#server = server;
    this.options = options;
    this.signal = AbortSignal.any([this.#abort.signal, ...(options.signal ? [options.signal] : [])]);
    this.#restartClock();
  }

  progress({ progress, total, message }: ToolProgress): void {
    this.#restartClock();
    if (!message?.startsWith(SDKS_OWN_PROGRESS)) this.options.onProgress?.({ progress, total, message });
  }

  /** Stops the clock, and returns the function that starts it again. */
  pause(): () => void {
    this.#pauses++;
    this.#restartClock();
    return () => {
      this.#pauses--;
      this.#restartClock();
    };
  }

  /** Also withdraws any question that the call left open. */
  end(): void {
    clearTimeout(this.#timer);
    this.#abort.abort();
  }

  #restartClock(): void {
    clearTimeout(this.#timer);
    if (this.#pauses > 0 || this.signal.aborted) return;
    const { name, timeoutMs = DEFAULT_TIMEOUT_MS } = this.#server;
    const expire = () =>
      this.#abort.abort(
        new FailureError({
          code: "mcp-timeout",
          message: say`The MCP server ${name} sent neither a result nor progress for ${timeoutMs / 1000} s.`,
          remedy: say`Raise the server's timeout, or have the tool report progress.`,
        }),
      );
    this.#timer = setTimeout(expire, Math.min(timeoutMs, LONGEST_TIMER_MS));
  }
}
