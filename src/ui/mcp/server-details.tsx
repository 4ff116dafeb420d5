import { createMemo, createSignal, Match, Show, Switch } from "solid-js";
import type { ServerView } from "../../worker/mcp/view.ts";
import { t } from "../i18n/index.ts";
import { CodeBlock } from "../kit/code-block.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { Tabs } from "../kit/tabs.tsx";
import { OfferList } from "./offer-list.tsx";
import { offersOf } from "./offers.ts";
import { TrafficView } from "./traffic-view.tsx";

export default function ServerDetails(props: { server: ServerView; onClose: () => void }) {
  const [tab, setTab] = createSignal<"traffic" | "offers" | "about">("traffic");
  const offers = createMemo(() => offersOf(props.server));
  const software = () => {
    const { name, version } = props.server.catalog?.software ?? {};
    return [
      name,
      version,
      props.server.catalog?.protocolVersion && `MCP ${props.server.catalog.protocolVersion}`,
    ]
      .filter(Boolean)
      .join(" · ");
  };

  return (
    <Dialog wide title={props.server.name} onClose={props.onClose}>
      <Tabs
        label={t`Server details`}
        value={tab()}
        onChange={setTab}
        tabs={[
          { value: "traffic", label: "JSON-RPC" },
          { value: "offers", label: t`Resources and prompts` },
          { value: "about", label: t`About` },
        ]}
      >
        <Switch>
          <Match when={tab() === "traffic"}>
            <TrafficView serverId={props.server.id} />
          </Match>
          <Match when={tab() === "offers"}>
            <Show
              when={offers().length > 0}
              fallback={<p class="hint">{t`This server lists no resources and no prompts.`}</p>}
            >
              <OfferList offers={offers()} />
            </Show>
          </Match>
          <Match when={tab() === "about"}>
            <div class="stack">
              <p>{software() || t`The server has not said what it is.`}</p>
              <Section title={t`Bridge command`} text={props.server.startCommand} />
              <Section
                title={t`Instructions, which go into the system prompt`}
                text={props.server.catalog?.instructions}
              />
            </div>
          </Match>
        </Switch>
      </Tabs>
    </Dialog>
  );
}

function Section(props: { title: string; text: string | undefined }) {
  return (
    <Show when={props.text}>
      {(text) => (
        <div class="stack tight">
          <h3 class="eyebrow">{props.title}</h3>
          <CodeBlock text={text()} wrap />
        </div>
      )}
    </Show>
  );
}
