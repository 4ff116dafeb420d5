import { Plug } from "lucide";
import { createMemo, For, Match, onSettled, Show, Switch } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { ServerView } from "../../worker/mcp/view.ts";
import { t } from "../i18n/index.ts";
import { Empty } from "../kit/empty.tsx";
import { Wait } from "../kit/icon.tsx";
import { createQuery } from "../kit/query.ts";
import { Tabs } from "../kit/tabs.tsx";
import { AddServerButtons } from "../mcp/add-server-buttons.tsx";
import { offersOf } from "../mcp/offers.ts";
import { ServerCard } from "../mcp/server-card.tsx";
import { checkServers, servers } from "../mcp/servers.ts";
import { AboutTab } from "./about-tab.tsx";
import { AuditTab } from "./audit-tab.tsx";
import { ChangesTab } from "./changes-tab.tsx";
import { OffersTab } from "./offers-tab.tsx";
import { chooseServer, chosenServerId, setTab, tab } from "./state.ts";
import { ToolsTab } from "./tools-tab.tsx";
import { TrafficTab } from "./traffic-tab.tsx";
import "../compare/variants.css";
import "../mcp/mcp.css";
import "./server.css";

export default function ServersView() {
  const chosen = createMemo(() => servers()?.find(({ id }) => id === chosenServerId()) ?? servers()?.[0]);
  onSettled(checkServers);

  return (
    <Switch fallback={<Wait />}>
      <Match when={chosen()}>
        {(server) => (
          <div class="workbench stack">
            <div class="row wrap">
              <select
                class="server-choice"
                aria-label={t`Server`}
                onChange={(event) => chooseServer(event.currentTarget.value)}
              >
                <For each={servers()} keyed={({ id }) => id}>
                  {(option) => (
                    <option value={option().id} selected={option().id === server().id}>
                      {option().name}
                    </option>
                  )}
                </For>
              </select>
              <AddServerButtons />
            </div>
            <For each={[server()]} keyed={({ id }) => id}>
              {(shown) => <ServerPage server={shown()} />}
            </For>
          </div>
        )}
      </Match>
      <Match when={servers()}>
        <Empty
          icon={Plug}
          title={t`No MCP server yet`}
          text={t`Add one to audit its tools, call them by hand and see what they cost. None of that needs a model.`}
        >
          <AddServerButtons />
        </Empty>
      </Match>
    </Switch>
  );
}

function ServerPage(props: { server: ServerView }) {
  const question = () => ({ id: props.server.id, cause: props.server });
  const cost = createQuery(question, ({ id }) => worker.mcp.cost(id), { quiet: true });
  const changes = createQuery(question, ({ id }) => worker.mcp.changes(id), { quiet: true });
  const offers = createMemo(() => offersOf(props.server));
  const faults = () => (props.server.findings?.length ?? 0) + (props.server.catalog?.flaws.length ?? 0);
  const counted = (label: string, count = 0) => (count > 0 ? `${label} (${count})` : label);

  return (
    <>
      <ServerCard server={props.server} />
      <Tabs
        label={t`Server details`}
        value={tab()}
        onChange={setTab}
        tabs={[
          { value: "tools", label: counted(t`Tools`, props.server.catalog?.tools.length) },
          { value: "audit", label: counted(t`Audit`, faults()) },
          { value: "changes", label: counted(t`Changes`, changes()?.revisions[0]?.changes.length) },
          { value: "traffic", label: t`Traffic` },
          { value: "offers", label: counted(t`Resources and prompts`, offers().length) },
          { value: "about", label: t`About` },
        ]}
      >
        {/* Only hidden, so that a call by hand goes on while its traffic is watched. */}
        <Show when={props.server.catalog}>
          <div hidden={tab() !== "tools"}>
            <ToolsTab server={props.server} cost={cost()} />
          </div>
        </Show>
        <Switch>
          <Match when={tab() === "changes"}>
            <ChangesTab changes={changes} />
          </Match>
          <Match when={tab() === "traffic"}>
            <TrafficTab serverId={props.server.id} />
          </Match>
          <Match when={tab() === "about"}>
            <AboutTab server={props.server} cost={cost()} />
          </Match>
          <Match when={!props.server.catalog}>
            <p class="hint">
              {props.server.enabled
                ? t`Its lists appear here once it is connected.`
                : t`Switch the server on to read its lists.`}
            </p>
          </Match>
          <Match when={tab() === "audit"}>
            <AuditTab server={props.server} />
          </Match>
          <Match when={tab() === "offers"}>
            <OffersTab offers={offers()} cost={cost()} />
          </Match>
        </Switch>
      </Tabs>
    </>
  );
}
