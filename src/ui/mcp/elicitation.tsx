import { Match, Switch } from "solid-js";
import type { ElicitationAnswer } from "../../mcp/call.ts";
import { answer } from "../../worker/client.ts";
import type { Pending } from "../../worker/pending.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { reportFailure } from "../kit/toast.ts";
import SchemaForm from "../schema-form/schema-form.tsx";
import { PageToVisit } from "./page-to-visit.tsx";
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
  const reply = (value: ElicitationAnswer) => void answer(props.pending, value).catch(reportFailure);
  const decline = () => <Button onClick={() => reply({ action: "decline" })}>{t`Decline`}</Button>;

  return (
    <div class="mcp-question stack" role="group" aria-label={t`A question from ${request().server}`}>
      <p class="mcp-asker hint">{t`The MCP server ${request().server} asks:`}</p>
      <strong class="prewrap">{request().message}</strong>
      <Switch>
        <Match when={form()}>
          {(asked) => (
            <SchemaForm
              schema={asked().schema}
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
