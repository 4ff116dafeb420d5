import { createMemo, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { createQuery } from "../kit/query.ts";
import { conversationId, settings } from "../state/conversation.ts";
import { createTopic } from "../state/topic.ts";
import { LimitsSection, PricesSection } from "./limit-sections.tsx";
import { ModelSection } from "./model-section.tsx";
import { PresetsSection } from "./presets-section.tsx";
import { PromptSection } from "./prompt-section.tsx";
import { ReplacedSection } from "./replaced-section.tsx";
import { SamplingSection } from "./sampling-section.tsx";
import { StoredKeysSection } from "./stored-keys-section.tsx";
import { ToolUseSection } from "./tool-use-section.tsx";
import "./settings-panel.css";

/** Drawn anew for each conversation, so that no half-typed field carries over. */
export default function SettingsPanel() {
  return (
    <Show when={conversationId()} keyed>
      {(_id) => <Sections />}
    </Show>
  );
}

function Sections() {
  const revision = createTopic("endpoint-revision", 0);
  const model = createMemo(() => settings().model, {
    equals: (a, b) => JSON.stringify(a) === JSON.stringify(b),
  });
  const facts = createQuery(
    () => ({ choice: model(), revision: revision() }),
    async ({ choice }) => {
      if (choice?.kind === "endpoint") return worker.endpoints.facts(choice);
      return choice && { contextLimit: await worker.runs.contextLimit(choice), adjustments: [] };
    },
  );

  return (
    <div class="settings-panel">
      <ModelSection adjustments={facts()?.adjustments ?? []} />
      <PromptSection />
      <ToolUseSection />
      <SamplingSection />
      <LimitsSection facts={facts()} />
      <PricesSection facts={facts()} />
      <PresetsSection />
      <ReplacedSection />
      <StoredKeysSection />
    </div>
  );
}
