import { For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { onDemand } from "../kit/boundary.tsx";
import { createQuery } from "../kit/query.ts";
import { branchEdition, isRunning, settings } from "../state/conversation.ts";
import { createTopic } from "../state/topic.ts";

const MissingServerNotice = onDemand(() => import("./missing-server-notice.tsx"));

/** Beside the composer, so that no run goes on with fewer tools than the conversation had, unless the user knows. */
export default function MissingServers(props: { id: string }) {
  const servers = createTopic("mcp-servers", []);
  const missing = createQuery(
    () => ({ id: props.id, again: [servers(), settings(), branchEdition(), isRunning()] }),
    ({ id }) => worker.handover.missing(id),
    { quiet: true },
  );
  return (
    <Show when={missing()?.length}>
      <div class="missing-servers stack snug">
        <For each={missing()} keyed={(server) => server.name}>
          {(server) => <MissingServerNotice id={props.id} server={server()} />}
        </For>
      </div>
    </Show>
  );
}
