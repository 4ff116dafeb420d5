import { render } from "@solidjs/web";
import type { Failure } from "../agent/failure.ts";
import { App } from "./app/app.tsx";
import { keepOffline } from "./app/keep-offline.ts";
import { restoreTheme } from "./app/theme.ts";
import { restoreLanguage, t } from "./i18n/index.ts";
import { Button } from "./kit/button.tsx";
import { failureOf } from "./kit/failure-of.ts";
import { FailureView } from "./kit/failure-view.tsx";
import { lastOpenId, openConversation, conversationId } from "./state/conversation.ts";
import { recoverDrafts } from "./state/message-draft.ts";
import { followSetupLink } from "./state/setup-link.ts";
import "./kit/kit.css";

/** A conversation's address, as the list links to it. It is dropped once read, so that a reload follows the tab. */
function takeLinkedId(): string | undefined {
  const url = new URL(location.href);
  const id = url.searchParams.get("conversation");
  if (id === null) return undefined;
  url.searchParams.delete("conversation");
  history.replaceState(null, "", url);
  return id;
}

async function start(): Promise<void> {
  const id = takeLinkedId() ?? lastOpenId();
  await Promise.all([
    // English serves when the translations cannot be fetched.
    restoreLanguage().catch(() => undefined),
    // A conversation that cannot be opened must not lock the user out of the others.
    openConversation(id).catch(() => openConversation()),
  ]);
  await recoverDrafts(id, conversationId());
  await followSetupLink();
}

const page = document.getElementById("page") ?? document.body;
restoreTheme();
void keepOffline();
start().then(
  () => render(() => <App />, page),
  (thrown: unknown) => render(() => <StartFailure failure={failureOf(thrown)} />, page),
);

function StartFailure(props: { failure: Failure }) {
  return (
    <main class="start-failure stack">
      <h1>Wireloupe</h1>
      <FailureView failure={props.failure}>
        <Button onClick={() => location.reload()}>{t`Reload the page`}</Button>
      </FailureView>
    </main>
  );
}
