import { createMemo, For, Match, Switch } from "solid-js";
import type { LivePart } from "../../agent/live-reply.ts";
import type { Part, ToolCallPart } from "../../agent/message.ts";
import type { LaneState } from "../../worker/conversations/run-state.ts";
import { t } from "../i18n/index.ts";
import { Disclosure } from "../kit/disclosure.tsx";
import { LongText } from "../kit/long-text.tsx";
import Markdown from "../markdown/markdown.tsx";
import { resultOf, type Row } from "./rows.ts";
import { type CallRemarks, ToolCard } from "./tool-card.tsx";
import "./transcript.css";

interface ReplyProps {
  row: Row;
  /** The lane that runs on the row's branch, if one does. A row without a message shows its reply. */
  lane: LaneState | undefined;
  hideText?: boolean;
  remarksOn?: (call: ToolCallPart) => CallRemarks;
}

/** A reply's reasoning, text and calls, finished or still arriving. */
export function ReplyParts(props: ReplyProps) {
  const parts = createMemo((): (Part | LivePart)[] => props.row.message?.content ?? props.lane?.reply ?? []);
  return (
    <For each={parts()} keyed={false}>
      {(part, index) => (
        <ReplyPart {...props} part={part()} growing={!props.row.message && index === parts().length - 1} />
      )}
    </For>
  );
}

function ReplyPart(props: ReplyProps & { part: Part | LivePart; growing: boolean }) {
  const text = createMemo(() => ("text" in props.part ? props.part.text : ""));
  const isBlank = createMemo(() => !/\S/.test(text()));
  const resultFor = (part: Part | LivePart) =>
    "toolCallId" in part
      ? props.row.answers.map(resultOf).find((answer) => answer?.toolCallId === part.toolCallId)
      : undefined;
  const isNext = () =>
    props.part === props.row.message?.content.find((part) => part.type === "tool-call" && !resultFor(part));
  const remarks = createMemo(() => ("input" in props.part ? props.remarksOn?.(props.part) : undefined));
  return (
    <Switch>
      <Match when={props.part.type === "tool-call" && props.part}>
        {(call) => (
          <ToolCard
            call={call()}
            result={resultFor(props.part)}
            next={isNext()}
            lane={props.lane}
            remarks={remarks()}
          />
        )}
      </Match>
      <Match when={props.part.type === "text" && !isBlank() && !props.hideText}>
        <div class="reply-text" dir="auto">
          <Markdown text={text()} />
        </div>
      </Match>
      <Match when={props.part.type === "reasoning" && !isBlank()}>
        <Disclosure
          class="reasoning"
          summary={props.growing ? t`Thinking…` : t`Reasoning`}
          open={props.growing}
        >
          <div class="prewrap" dir="auto">
            <LongText text={text().trimStart()} />
          </div>
        </Disclosure>
      </Match>
    </Switch>
  );
}
