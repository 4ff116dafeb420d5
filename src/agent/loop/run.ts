import { readEnvironment } from "../environment.ts";
import type { RunEvent, RunUsage, ToolCallRecord } from "../events.ts";
import { describeThrown, FailureError, type Notice } from "../failure.ts";
import type { Awaitable, HookPoints, StopControl } from "../hooks.ts";
import { newId } from "../id.ts";
import { createMessage, type Message, type NotePart } from "../message.ts";
import { say } from "../say.ts";
import { childController, untilAborted } from "../until-aborted.ts";
import type { RunOptions } from "./run-options.ts";

type Context<Point extends keyof HookPoints> = HookPoints[Point]["context"];
type Control<Point extends keyof HookPoints> = HookPoints[Point]["control"];

/** The state that the steps of one run share. */
export class Run {
  readonly id = newId();
  readonly options: RunOptions;
  readonly history: Message[];
  readonly toolCalls: ToolCallRecord[] = [];
  readonly signal: AbortSignal;
  readonly release: () => void;
  usage: RunUsage;
  iteration = 0;
  outputText = "";
  readonly #controller: AbortController;
  /** From hooks. It waits until the turn's results are in, since nothing may part a call from its result. */
  #context: string[] = [];

  constructor(options: RunOptions) {
    this.options = options;
    this.history = [...options.history];
    this.usage = {
      totalInputTokens: 0,
      totalOutputTokens: 0,
      ...options.totals,
      inputTokens: 0,
      outputTokens: 0,
      cacheReadTokens: 0,
    };
    const { controller, release } = childController(options.signal);
    this.#controller = controller;
    this.signal = controller.signal;
    this.release = release;
  }

  emit(event: RunEvent): void {
    this.options.onEvent?.(event);
  }

  notify(notice: Notice): void {
    this.emit({ type: "status-notice", ...notice });
  }

  /** Links a message to the end of the history and completes it, ready for `append`. */
  link(message: Message): Message {
    const parentId = this.history.at(-1)?.id;
    // After a spread, V8 gives each message a hidden class of its own, and every pass over a history is far slower.
    const linked: Message = Object.assign({}, message);
    if (parentId !== undefined) linked.parentId = parentId;
    if (message.role !== "assistant") linked.environment ??= readEnvironment(this.history);
    this.options.annotate?.(linked);
    return linked;
  }

  append(linked: Message): void {
    this.history.push(linked);
    this.emit({ type: "message-added", message: linked });
  }

  add(message: Message): void {
    this.append(this.link(message));
  }

  addNotes(notes: NotePart[]): void {
    const all = [
      ...this.#context.map((text): NotePart => ({ type: "note", kind: "context", text })),
      ...notes,
    ];
    this.#context = [];
    if (all.length > 0) this.add(createMessage("user", all));
  }

  /** Awaits something that an abort must not have to wait for. Throws once the run is aborted. */
  async wait<Value>(work: Awaitable<Value>): Promise<Value> {
    const value = await untilAborted(work, this.signal);
    this.signal.throwIfAborted();
    return value;
  }

  /**
   * Calls one point's hooks in order, and merges what they return. `revise` lets each see the changes
   * of those before it. A stop aborts the run and skips the later hooks, but does not throw.
   */
  async callHooks<Point extends Exclude<keyof HookPoints, "afterRun">>(
    point: Point,
    context: Context<Point>,
    revise: (control: Control<Point>) => Partial<Context<Point>> = () => ({}),
  ): Promise<Control<Point>> {
    let merged: Control<Point> = {};
    for (const hooks of this.options.hooks ?? []) {
      // TypeScript cannot tie the two uses of `point` together.
      const hook = hooks[point] as
        ((context: Context<Point>) => Awaitable<Control<Point> | void>) | undefined;
      if (!hook) continue;
      let control: Control<Point> & StopControl & { appendContext?: string };
      try {
        control = (await untilAborted(hook({ ...context, ...revise(merged) }), this.signal)) ?? {};
      } catch (thrown) {
        this.signal.throwIfAborted();
        throw new FailureError({
          code: "hook-failed",
          message: say`The ${point} hook threw: ${describeThrown(thrown)}`,
          remedy: say`Fix the hook, or catch the error inside it.`,
        });
      }
      merged = { ...merged, ...control };
      if (control.appendContext) this.#context.push(control.appendContext);
      if (control.stop) {
        this.#controller.abort(control.reason ?? say`The ${point} hook stopped the run.`);
        break;
      }
    }
    return merged;
  }
}
