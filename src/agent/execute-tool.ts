import { describeThrown, FailureError } from "./failure.ts";
import { isTooDeep } from "./json.ts";
import { LONGEST_TIMER_MS } from "./longest-timer.ts";
import type { ToolResultPart } from "./message.ts";
import { type Tool, type ToolContext, ToolOutput } from "./tool.ts";
import { childController, untilAborted } from "./until-aborted.ts";

const DEFAULT_TIMEOUT_MS = 30_000;

interface Execution extends Pick<ToolResultPart, "output" | "isError" | "attachments" | "source"> {
  /** The tool threw or ran out of time, as opposed to reporting an error of its own. */
  broke: boolean;
}

/**
 * Runs a tool within its time limit. It rejects only when the signal aborts and the tool gives
 * nothing back at once, so a tool that ignores its signal holds nobody up.
 */
export async function executeTool(
  tool: Tool,
  input: unknown,
  context: Omit<ToolContext, "abortSignal">,
): Promise<Execution> {
  const { controller, release } = childController(context.signal);
  const { signal } = controller;
  const limit = tool.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const timeout = new Error(`${tool.name} timed out after ${limit} ms.`);
  const timer =
    limit > 0 && limit <= LONGEST_TIMER_MS ? setTimeout(() => controller.abort(timeout), limit) : undefined;
  let running = true;

  try {
    const emitUpdate: ToolContext["emitUpdate"] = (update) => {
      if (running) context.emitUpdate(update);
    };
    const work = tool.execute(structuredClone(input), {
      ...context,
      signal,
      abortSignal: signal,
      emitUpdate,
    });
    const value = await untilAborted(work, signal);
    if (signal.reason === timeout) throw timeout;
    const { output, isError, attachments, source } =
      value instanceof ToolOutput ? value : new ToolOutput(value);
    return {
      output: asJson(output),
      isError,
      ...(attachments.length > 0 && { attachments }),
      ...(source && { source }),
      broke: false,
    };
  } catch (thrown) {
    context.signal.throwIfAborted();
    const cause = signal.reason === timeout ? timeout : thrown;
    const command = cause instanceof FailureError ? cause.failure.command : undefined;
    return {
      output: [describeThrown(cause), command].filter(Boolean).join("\n"),
      isError: true,
      broke: true,
    };
  } finally {
    running = false;
    clearTimeout(timer);
    release();
  }
}

/**
 * A history has to survive JSON, and must not change when the tool later changes its own object.
 * A value too deep to be cloned is kept as its text.
 */
export function asJson(value: unknown): unknown {
  if (typeof value === "string") return value;
  const text = JSON.stringify(value, (_, item: unknown) =>
    typeof item === "bigint" ? item.toString() : item,
  ) as string | undefined;
  const copy: unknown = text === undefined ? "" : JSON.parse(text);
  return isTooDeep(copy) ? text : copy;
}
