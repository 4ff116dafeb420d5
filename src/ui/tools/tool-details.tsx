import { Pencil, RotateCcw, Trash } from "lucide";
import { createMemo, createSignal, onSettled, Show } from "solid-js";
import type { UserTool } from "../../agent/settings.ts";
import { settingKey, toolKey, worker } from "../../worker/client.ts";
import type { ToolEntry } from "../../worker/tools/view.ts";
import { sentenceGap, t } from "../i18n/index.ts";
import { onDemand } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { TextArea } from "../kit/field.tsx";
import { Segmented } from "../kit/segmented.tsx";
import { toastWithUndo } from "../kit/toast.ts";
import { withUndo } from "../settings/replace-settings.ts";
import { conversationId, settings } from "../state/conversation.ts";
import { conversationDraft } from "../state/conversation-draft.ts";
import { HandCall } from "./hand-call.tsx";
import { chooseApproval, restoreWording, reword } from "./tool-entries.ts";

const ToolEditor = onDemand(() => import("./tool-editor.tsx"));

export default function ToolDetails(props: { entry: ToolEntry }) {
  const userTool = () => settings().userTools.find((tool) => toolKey(tool) === props.entry.key);
  return (
    <div class="tool-details stack snug">
      <Description entry={props.entry} />
      <div class="row wrap">
        <Show
          when={props.entry.asks !== "always"}
          fallback={<p class="hint">{t`This tool asks before every call.`}</p>}
        >
          <Segmented
            label={t`Approval`}
            options={[
              { value: "yes", label: t`Ask first` },
              { value: "no", label: t`Always allow` },
            ]}
            value={props.entry.asks}
            onChange={(asks) => void chooseApproval(props.entry, asks === "yes")}
          />
        </Show>
        <Show when={userTool()}>{(tool) => <OwnerActions tool={tool()} />}</Show>
      </div>
      <Disclosure class="small" summary={t`Input schema`}>
        <CodeBlock text={JSON.stringify(props.entry.inputSchema, null, 2)} language="json" wrap />
      </Disclosure>
      <Show when={conversationId()} keyed>
        <HandCall entry={props.entry} />
      </Show>
    </div>
  );
}

function Description(props: { entry: ToolEntry }) {
  const override = () => settings().tools[settingKey(props.entry)]?.description;
  const otherChanges = () => {
    const { name, parameters = {} } = settings().tools[settingKey(props.entry)] ?? {};
    const paths = Object.keys(parameters).join(", ");
    return [name && t`The model knows it as ${name}.`, paths && t`Reworded parameters: ${paths}.`]
      .filter(Boolean)
      .join(sentenceGap());
  };
  const saved = createMemo(() => override() ?? props.entry.description);
  const draft = () => conversationDraft<string>("description", props.entry.key);
  function apply() {
    const typed = draft().value();
    if (typed !== undefined) void reword(props.entry, typed);
    draft().discard();
  }
  // Text from before a reload would look as if it held.
  onSettled(() => queueMicrotask(apply));
  return (
    <div class="stack tight">
      <TextArea
        label={t`Description, as the model reads it`}
        class="growing"
        value={draft().value() ?? saved()}
        onText={(text) => draft().set(text)}
        onBlur={apply}
      />
      <div class="tool-rewording row">
        <p class="hint grow">{otherChanges() || t`A change holds from the next request on.`}</p>
        <Show when={override() !== undefined || otherChanges()}>
          <Button
            small
            variant="ghost"
            icon={RotateCcw}
            title={props.entry.description}
            onClick={() => {
              const { entry } = props;
              return withUndo(() => restoreWording(entry));
            }}
          >
            {t`Restore the original`}
          </Button>
        </Show>
      </div>
    </div>
  );
}

function OwnerActions(props: { tool: UserTool }) {
  const [editing, setEditing] = createSignal(false);
  return (
    <div class="row gapless at-end">
      <Button small variant="ghost" icon={Pencil} onClick={() => setEditing(true)}>{t`Edit tool`}</Button>
      <Button small variant="ghost" icon={Trash} onClick={() => remove(props.tool)}>{t`Delete tool`}</Button>

      <Show when={editing()}>
        <ToolEditor tool={props.tool} onClose={() => setEditing(false)} />
      </Show>
    </div>
  );
}

async function remove(tool: UserTool): Promise<void> {
  const id = conversationId();
  const deleted = await worker.tools.deleteTool(id, toolKey(tool));
  if (deleted) toastWithUndo(t`Deleted ${tool.name}.`, () => worker.tools.restoreTool(id, deleted));
}
