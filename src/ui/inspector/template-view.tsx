import { For } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { Place } from "../../worker/inspector/views.ts";
import { t } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { Callout } from "../kit/callout.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { createQuery } from "../kit/query.ts";
import { FindingCard } from "./finding-card.tsx";
import { createFindings } from "./findings-query.ts";

/** The request after the server's chat template. Opening this view is what asks the server. */
export function TemplateView(props: { place: Place }) {
  const prompt = createQuery(() => props.place, worker.inspector.template, { quiet: true });
  const findings = createFindings(() => props.place, worker.inspector.findings);
  return (
    <Answer
      to={prompt}
      otherwise={
        <Callout>{t`Only llama-server tells what its chat template makes of a request. Run the turn against one to see the text that the model really reads.`}</Callout>
      }
    >
      {(text) => (
        <>
          <For each={findings()?.findings.filter(({ rule }) => rule === "droppedTools")}>
            {(finding) => <FindingCard finding={finding} messageId={props.place.messageId} />}
          </For>
          <p class="hint">{t`The text that the model reads, from the server's /apply-template as it is now.`}</p>
          <CodeBlock class="inspector-tall" text={text()} wrap />
        </>
      )}
    </Answer>
  );
}
