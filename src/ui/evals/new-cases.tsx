import { Show, untrack } from "solid-js";
import type { ToolDefinition } from "../../agent/tool.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { draftOf } from "../kit/draft.ts";
import { TextArea } from "../kit/field.tsx";
import { DraftingPanel } from "./drafting-panel.tsx";
import { progressOf, requestsOf, rowsOf } from "./new-rows.ts";
import { readQuestions } from "./read-questions.ts";
import { RowTable } from "./row-table.tsx";
import "./cases.css";

/** Adds many cases at once: pasted or drafted questions gather in one table, and join the suite together. */
export function NewCases(props: {
  suiteId: string;
  source: "paste" | "model" | undefined;
  tools: ToolDefinition[];
  onDone: () => void;
}) {
  const id = untrack(() => props.suiteId);
  const [rows, pasted] = [rowsOf(id), draftOf<string>([id, "pasted questions"])];
  const isPasting = () => props.source === "paste" || Boolean(pasted.value());
  const isDrafting = () => props.source === "model" || Boolean(progressOf(id) ?? requestsOf(id).value());
  const example = () =>
    `${t`A question`} -> ${props.tools[0]?.name ?? "tool"}\n${t`A question that needs no tool`} -> none\n${t`A question whose tool you choose next`}`;

  function list() {
    rows.set([...(rows.value() ?? []), ...readQuestions(pasted.value() ?? "", props.tools)]);
    pasted.discard();
    props.onDone();
  }

  return (
    <Show when={isPasting() || isDrafting() || rows.value()?.length}>
      <section class="new-cases card stack" aria-label={t`New cases`}>
        <Show when={isPasting()}>
          <TextArea
            label={t`Questions, one a line`}
            hint={t`A line may end in -> and its tool, or none. Two columns from a spreadsheet work too.`}
            rows="6"
            placeholder={example()}
            value={pasted.value() ?? ""}
            onText={(text) => (text ? pasted.set(text) : pasted.discard())}
          />
          <div class="row">
            <Button
              variant="primary"
              disabled={!pasted.value()?.trim()}
              onClick={list}
            >{t`Choose their tools`}</Button>
          </div>
        </Show>
        <Show when={isDrafting()}>
          <DraftingPanel suiteId={id} tools={props.tools} />
        </Show>
        <Show when={rows.value()?.length}>
          <RowTable suiteId={id} tools={props.tools} onDone={props.onDone} />
        </Show>
      </section>
    </Show>
  );
}
