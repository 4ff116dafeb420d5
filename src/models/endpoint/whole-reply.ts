import type { ModelDelta, StreamOptions, Usage } from "../../agent/model.ts";
import type { AdjustedRequest } from "../../apis/adjust.ts";
import { wellFormedJson } from "../../apis/request-body.ts";
import { type Attempt, attempt, type Target } from "./attempt.ts";

const MOST_PAUSES = 10;

/** One attempt, and one more each time that the provider pauses the reply, as it does while its own tools run. */
export async function attemptWholeReply(
  target: Target,
  sent: AdjustedRequest,
  options: StreamOptions,
): Promise<Attempt> {
  const attempts = [await attempt(target, sent, options)];
  const items = () => attempts.flatMap(({ reply }) => reply?.output?.items ?? []);
  let last = attempts[0]!;
  while (last.reply?.paused && target.api.resume && attempts.length <= MOST_PAUSES) {
    const body = target.api.resume(sent.body, items());
    const onDelta = inNewParagraph((delta) => options.onDelta(delta));
    last = await attempt(target, { ...sent, body, text: wellFormedJson(body) }, { ...options, onDelta });
    attempts.push(last);
  }

  const usage = attempts.map(({ outcome }) => outcome.usage).reduce(addUsage);
  const hasReasoning = attempts.some(({ reply }) => reply?.output?.hasReasoning);
  const isKept = attempts.some(({ reply }) => reply?.output && !reply.isPlain);
  const verbatim = isKept && sent.prefix && { prefix: sent.prefix(), items: items(), hasReasoning };
  return {
    ...last,
    started: last.started === true || attempts.length > 1,
    outcome: { ...last.outcome, ...(usage && { usage }), ...(verbatim && { verbatim }) },
  };
}

function inNewParagraph(onDelta: (delta: ModelDelta) => void): (delta: ModelDelta) => void {
  let lead = "\n\n";
  return (delta) => {
    onDelta(delta.type === "text" ? { ...delta, text: lead + delta.text } : delta);
    if (delta.type === "text") lead = "";
  };
}

function addUsage(first: Usage | undefined, second: Usage | undefined): Usage | undefined {
  if (!first || !second) return first ?? second;
  const sum = { ...first };
  for (const name of Object.keys(second) as (keyof Usage)[])
    sum[name] = (sum[name] ?? 0) + (second[name] ?? 0);
  return sum;
}
