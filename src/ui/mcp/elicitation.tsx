import type { JSX } from "@solidjs/web";
import { ExternalLink } from "lucide";
import { createMemo, createSignal, Match, onSettled, Show, Switch } from "solid-js";
import type { ElicitationAnswer } from "../../mcp/call.ts";
import { parseWebUrl } from "../../worker/client.ts";
import type { Pending } from "../../worker/pending.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { Icon } from "../kit/icon.tsx";
import SchemaForm from "../schema-form/schema-form.tsx";
import { answerPending, pendingDraftName } from "../state/pending-draft.ts";
import "../tools/waiting-card.css";
import "./mcp.css";

/** A server's question. It always says who asks, since the words are the server's own. */
export default function Elicitation(props: { pending: Pending<"elicitation"> }) {
  const request = () => props.pending.request;
  const form = () => {
    const asked = request();
    return asked.mode === "form" && asked;
  };
  const page = () => {
    const asked = request();
    return asked.mode === "url" && asked;
  };
  const reply = (value: ElicitationAnswer) => answerPending(props.pending, value);
  const decline = () => <Button onClick={() => reply({ action: "decline" })}>{t`Decline`}</Button>;
  let card!: HTMLDivElement;
  // The chat follows its end, which would leave the start of a long form out of sight.
  onSettled(() => {
    const sight = new IntersectionObserver(([seen]) => {
      sight.disconnect();
      if (seen?.isIntersecting && seen.boundingClientRect.top < seen.intersectionRect.top)
        card.scrollIntoView();
    });
    sight.observe(card);
    return () => sight.disconnect();
  });

  return (
    <div
      ref={card}
      class="waiting-card stack snug"
      role="group"
      aria-label={t`A question from ${request().server}`}
    >
      <p class="mcp-asker hint">{t`The MCP server ${request().server} asks:`}</p>
      <strong class="prewrap">{request().message}</strong>
      <Switch>
        <Match when={form()}>
          {(asked) => (
            <SchemaForm
              schema={asked().schema}
              draft={pendingDraftName(props.pending)}
              isChecked
              submitLabel={t`Submit`}
              onSubmit={(content) => reply({ action: "accept", content } as ElicitationAnswer)}
            >
              {decline()}
            </SchemaForm>
          )}
        </Match>
        <Match when={page()}>
          {(asked) => (
            <PageToVisit url={asked().url} onDone={() => reply({ action: "accept" })}>
              {decline()}
            </PageToVisit>
          )}
        </Match>
      </Switch>
    </div>
  );
}

/** Shows the whole address as the browser reads it, so a look-alike host appears as punycode. */
function PageToVisit(props: { url: string; onDone: () => void; children: JSX.Element }) {
  const [wasOpened, setOpened] = createSignal(false);
  const address = createMemo(() => parseWebUrl(props.url));

  return (
    <>
      <p class="mono muted prewrap">{address()?.href ?? props.url}</p>
      <Show when={!address()}>
        <Callout tone="warning">{t`This is not a web address, so it cannot be opened from here.`}</Callout>
      </Show>
      <div class="row wrap">
        <Show when={address()}>
          {(url) => (
            <>
              <a
                class={["button", { primary: !wasOpened() }]}
                href={url().href}
                target="_blank"
                rel="noopener noreferrer"
                onClick={() => setOpened(true)}
              >
                <Icon icon={ExternalLink} />
                <span class="truncate">{t`Open ${url().host}`}</span>
              </a>
              <Button
                variant={wasOpened() ? "primary" : undefined}
                onClick={props.onDone}
              >{t`I have finished there`}</Button>
            </>
          )}
        </Show>
        {props.children}
      </div>
    </>
  );
}
