import { For } from "solid-js";
import type { WordingChange } from "../../evals/wording-changes.ts";
import { t } from "../i18n/index.ts";
import { DiffLines } from "../inspector/change-list.tsx";
import { CopyButton } from "../kit/copy-button.tsx";

/** Each changed text of the definitions, old above new. */
export function WordingDiff(props: { changes: WordingChange[] }) {
  const linesOf = ({ before, after }: WordingChange) =>
    [{ kind: "removed", text: before } as const, { kind: "added", text: after } as const].filter(
      ({ text }) => text,
    );
  return (
    <For each={props.changes} keyed={false}>
      {(change) => (
        <div class="stack tight">
          <div class="row">
            <span class="mono truncate">{`${change().tool} · ${change().field}`}</span>
            <CopyButton text={change().after} label={t`Copy the new text`} />
          </div>
          <DiffLines lines={linesOf(change())} />
        </div>
      )}
    </For>
  );
}
