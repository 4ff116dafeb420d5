import { Play } from "lucide";
import { createMemo, createSignal } from "solid-js";
import type { Variant } from "../../evals/run-trial.ts";
import { worker } from "../../worker/client.ts";
import type { SuiteEntry } from "../../worker/evals/suite-store.ts";
import { VariantList } from "../compare/variant-list.tsx";
import { bothProtocols, labelOf } from "../compare/variants.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { draftOf } from "../kit/draft.ts";
import { NumberField } from "../kit/entry-fields.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { formatCount } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";
import { settings } from "../state/conversation.ts";
import { setMainView } from "../state/layout.ts";
import { createTopic } from "../state/topic.ts";
import { refresh, setChosenRunId, setTab } from "./state.ts";

const draft = draftOf<Variant[]>(["evaluation", "variants"]);
const { value: edited, set: setEdited } = draft;
const [repeats, setRepeats] = createSignal<number | undefined>(1);
const [concurrency, setConcurrency] = createSignal<number | undefined>(4);

export function RunSetup(props: { entry: SuiteEntry }) {
  const [starting, setStarting] = createSignal(false);
  // The chat's prompt and tool settings are about the chat's tools, and a case brings its own.
  const variants = createMemo(
    () => edited() ?? bothProtocols({ ...settings(), systemPrompt: "", tools: {} }),
  );
  const servers = createTopic("mcp-servers", []);
  const tools = createQuery(
    () => ({ ...props.entry, servers: servers() }),
    ({ id }) => worker.evals.suiteTools(id),
    { quiet: true },
  );
  const trials = () => props.entry.size * variants().length * (repeats() ?? 1);

  async function start() {
    setStarting(true);
    const id = await worker.evals.start({
      suiteId: props.entry.id,
      variants: variants().map((variant, index, all) => ({ variant, label: labelOf(all, index) })),
      repeats: repeats() ?? 1,
      concurrency: concurrency() ?? 1,
    });
    // Opening a trial changes the open conversation, whose settings the variants would follow.
    setEdited(variants());
    setChosenRunId(id);
    setTab("results");
    refresh();
  }

  return (
    <div class="stack">
      <FailureView failure={tools.failure()}>
        <Button small onClick={() => setMainView("servers")}>{t`Open Servers`}</Button>
      </FailureView>
      <VariantList variants={variants()} draft={draft} least={1} tools={tools() ?? []} onChange={setEdited} />
      <div class="run-options row wrap">
        <NumberField
          label={t`Repeats`}
          whole
          min={1}
          placeholder="1"
          max={100}
          value={repeats()}
          onChange={setRepeats}
        />
        <NumberField
          label={t`Requests at a time`}
          whole
          min={1}
          placeholder="1"
          max={16}
          value={concurrency()}
          onChange={setConcurrency}
        />
        <Button
          variant="primary"
          icon={Play}
          busy={starting()}
          disabled={trials() === 0}
          onClick={() => start().finally(() => setStarting(false))}
        >{t`Run the suite`}</Button>
      </div>
      <p class="hint">{t`Trials: ${formatCount(trials())}, each of one or more requests. No tool is executed: a call gets the case's canned result, or ends the trial.`}</p>
    </div>
  );
}
