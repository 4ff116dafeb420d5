import { Plus, X } from "lucide";
import { For, Show } from "solid-js";
import type { ByHandAsk, HandReply } from "../../models/by-hand/hand-reply.ts";
import { t } from "../i18n/index.ts";
import { IconButton } from "../kit/button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { TextArea, TextField } from "../kit/field.tsx";
import { Menu } from "../kit/menu.tsx";
import "./by-hand.css";

type Call = HandReply["calls"][number];

/** A model's raw reply, to write or to change. Nothing is checked: a wrong call is worth trying too. */
export function ReplyEditor(props: {
  reply: HandReply;
  starters: ByHandAsk["starters"];
  /** Calls go beside the text, as function calls, and not into it. */
  functions: boolean;
  onChange: (reply: HandReply) => void;
}) {
  const change = (part: Partial<HandReply>) => props.onChange({ ...props.reply, ...part });
  const changeCall = (index: number, part: Partial<Call>) =>
    change({ calls: props.reply.calls.map((call, at) => (at === index ? { ...call, ...part } : call)) });

  function addCall({ name, text }: ByHandAsk["starters"][number]) {
    if (props.functions) change({ calls: [...props.reply.calls, { name, argumentsText: text }] });
    else change({ text: [props.reply.text.trimEnd(), text].filter(Boolean).join("\n") });
  }

  return (
    <div class="hand-editor stack">
      <TextArea
        label={t`The model's text`}
        hint={
          props.functions
            ? t`With function calling, calls travel beside the text.`
            : t`In XML mode, a call is part of the text.`
        }
        class="hand-text mono"
        spellcheck="false"
        value={props.reply.text}
        onText={(text) => change({ text })}
      />
      <For each={props.reply.calls} keyed={false}>
        {(call, index) => (
          <div class="hand-call">
            <TextField
              label={t`Function ${index + 1}`}
              class="mono"
              spellcheck="false"
              value={call().name}
              onText={(name) => changeCall(index, { name })}
            />
            <TextArea
              label={t`Arguments ${index + 1}`}
              class="mono"
              rows={1}
              spellcheck="false"
              value={call().argumentsText}
              onText={(argumentsText) => changeCall(index, { argumentsText })}
            />
            <IconButton
              icon={X}
              label={t`Remove call ${index + 1}`}
              onClick={() => change({ calls: props.reply.calls.filter((_, at) => at !== index) })}
            />
          </div>
        )}
      </For>
      <Show when={props.starters.length > 0}>
        <div class="row">
          <Menu
            small
            icon={Plus}
            label={t`Add a call`}
            items={props.starters.map((starter) => ({
              label: starter.name,
              onSelect: () => addCall(starter),
            }))}
          />
        </div>
      </Show>
      <Disclosure class="small" summary={t`Reasoning`} open={props.reply.reasoning !== undefined}>
        <textarea
          class="mono"
          aria-label={t`The model's reasoning`}
          rows={3}
          value={props.reply.reasoning ?? ""}
          onInput={(event) => change({ reasoning: event.currentTarget.value })}
        />
      </Disclosure>
    </div>
  );
}
