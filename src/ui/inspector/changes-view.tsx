import { Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { Place } from "../../worker/inspector/views.ts";
import { sentenceGap, t } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { formatBytes, formatCount } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";
import { ChangeList } from "./change-list.tsx";
import { percent } from "./labels.ts";

export function ChangesView(props: { place: Place }) {
  const changes = createQuery(() => props.place, worker.inspector.changes, { quiet: true });
  return (
    <Answer
      to={changes}
      otherwise={<p class="muted">{t`There is no earlier request to compare with. Step to a later turn.`}</p>}
    >
      {(diff) => (
        <>
          <div class="stack tight">
            <h3 class="numeric">{t`Unchanged prefix: ~${formatCount(diff().prefix.tokens)} of ~${formatCount(diff().prefix.ofTokens)} tokens`}</h3>
            <div class="token-bar thin" aria-hidden="true">
              <span
                data-category="kept"
                style={{ width: percent(diff().prefix.tokens, diff().prefix.ofTokens) }}
              />
            </div>
            <p class="hint">
              {t`${diff().prefix.messages} of ${diff().prefix.ofMessages} messages, and the first ${formatBytes(diff().identicalBytes)} of the JSON.`}
              {sentenceGap()}
              {diff().appendOnly
                ? t`The prompt was only added to, so a prefix cache can reuse all of the previous one.`
                : t`A prefix cache has to start again at the first change.`}
            </p>
          </div>
          <Show
            when={diff().changes.length > 0}
            fallback={<p class="muted">{t`The two requests are the same.`}</p>}
          >
            <ChangeList changes={diff().changes} />
          </Show>
        </>
      )}
    </Answer>
  );
}
