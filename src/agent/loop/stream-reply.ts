import { toFailure, type Notice } from "../failure.ts";
import type { ModelOutcome } from "../model.ts";
import type { EncodedRequest, Reply } from "../protocol.ts";
import { promptOf, type TurnPlan } from "../turn-plan.ts";
import { childController, untilAborted } from "../until-aborted.ts";
import type { Run } from "./run.ts";

/** When it is we who cut a reply, a local engine gets this long to report its usage. */
const WIND_DOWN_MS = 2000;

export interface StreamedReply {
  reply: Reply;
  outcome: ModelOutcome;
  firstTokenAt?: number;
}

/** Sends one request and decodes its reply as it arrives. Whatever happens, what arrived is kept. */
export async function streamReply(
  run: Run,
  plan: TurnPlan,
  { request, grammar }: EncodedRequest,
  turn: { messageId: string; onNotice(notice: Notice): void },
): Promise<StreamedReply> {
  const { recordExchange } = run.options;
  const { sampling, constrainCalls, strict } = plan.settings;
  const decoder = plan.protocol.createDecoder(promptOf(plan), (delta) =>
    run.emit({ type: "reply-delta", iteration: run.iteration, delta }),
  );
  const { controller, release } = childController(run.signal);
  let firstTokenAt: number | undefined;
  // Cheaper than asking the signal at every delta.
  let open = !controller.signal.aborted;
  controller.signal.addEventListener("abort", () => (open = false));
  let outcome: ModelOutcome;

  try {
    const streaming = plan.model.stream(request, {
      signal: controller.signal,
      sampling,
      grammar,
      constrainCalls: constrainCalls && !strict,
      onNotice: turn.onNotice,
      record: recordExchange && ((sent) => recordExchange(turn.messageId, sent)),
      onDelta(delta) {
        if (!open) return;
        firstTokenAt ??= Date.now();
        decoder.push(delta);
        if (decoder.satisfied) controller.abort();
      },
    });
    outcome = await untilAborted(untilAborted(streaming, controller.signal, WIND_DOWN_MS), run.signal);
  } catch (thrown) {
    outcome = { finishReason: "error", calls: [], failure: toFailure(thrown) };
  }
  open = false;
  release();

  // The rest of one network chunk may have been read after the abort, so the model's verdict does not count.
  if (controller.signal.aborted) {
    const { failure: _failure, ...rest } = outcome;
    outcome = { ...rest, finishReason: run.signal.aborted ? "aborted" : "stop" };
  }
  return { reply: decoder.end(outcome), outcome, firstTokenAt };
}
