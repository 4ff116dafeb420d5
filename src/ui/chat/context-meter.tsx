import { createMemo } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { formatCompact, formatCount } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";
import { isRunning, messages, settings } from "../state/conversation.ts";
import { openPanel } from "../state/layout.ts";
import { contextUse } from "./context-use.ts";

const NEARLY_FULL = 0.8;

export function ContextMeter() {
  const use = createMemo(() => contextUse(messages()));
  const started = createMemo(() => messages().length > 0);
  const known = createQuery(
    // Asked again after each run, which may reveal the limit. Not before the first, as that would
    // fetch the runs' code.
    () => ({ model: started() ? settings().model : undefined, running: isRunning() }),
    async ({ model }) => model && worker.runs.contextLimit(model).catch(() => undefined),
  );
  const limit = createMemo(() => {
    const { model, contextLimit } = settings();
    const turn = messages().findLast((message) => message.turn)?.turn;
    const sameModel = !model || ("modelId" in model && model.modelId === turn?.model.id);
    return contextLimit ?? known() ?? (sameModel ? turn?.contextLimit : undefined);
  });
  const share = () => Math.min(1, use().tokens / (limit() ?? Infinity));
  const used = (format: (count: number) => string) => (use().estimated ? "~" : "") + format(use().tokens);
  const description = () => {
    const tokens = limit();
    return tokens === undefined
      ? t`Context: ${used(formatCount)} tokens, limit unknown`
      : t`Context: ${used(formatCount)} of ${formatCount(tokens)} tokens`;
  };

  return (
    <button
      type="button"
      class={["context-meter", { "nearly-full": share() >= NEARLY_FULL }]}
      title={description()}
      onClick={() => openPanel(limit() === undefined ? "settings" : "inspector")}
    >
      <span class="sr-only">{description()}</span>
      <span class="numeric" aria-hidden="true">
        {used(formatCompact)} / {limit() === undefined ? t`unknown` : formatCompact(limit() ?? 0)}
      </span>
      <span class="context-track">
        <span style={{ width: `${share() * 100}%` }} />
      </span>
    </button>
  );
}
