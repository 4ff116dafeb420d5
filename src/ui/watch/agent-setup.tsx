import { createSignal, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t, translate } from "../i18n/index.ts";
import { CodeBlock } from "../kit/code-block.tsx";
import { createQuery } from "../kit/query.ts";
import { Tabs } from "../kit/tabs.tsx";

/** What to change in each agent. Without `proxy`, for a recorder on its usual port. */
export function AgentSetup(props: { upstream: string; proxy?: string }) {
  const settings = createQuery(
    () => [props.upstream, props.proxy] as const,
    (addresses) => worker.watch.agentSettings(...addresses),
  );
  const [agent, setAgent] = createSignal<string>();
  const chosen = () => settings()?.find((setting) => setting.agent === agent()) ?? settings()?.[0];
  return (
    <Show when={chosen()}>
      {(setting) => (
        <Tabs
          label={t`Agent`}
          tabs={(settings() ?? []).map(({ agent }) => ({ value: agent, label: agent }))}
          value={setting().agent}
          onChange={setAgent}
        >
          <div class="agent-setting stack snug">
            <p>{translate(setting().where)}</p>
            <Show when={setting().text}>{(text) => <CodeBlock text={text()} wrap />}</Show>
          </div>
        </Tabs>
      )}
    </Show>
  );
}
