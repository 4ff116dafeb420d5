import { Show } from "solid-js";
import type { CatalogCost, ServerView } from "../../worker/mcp/view.ts";
import { t } from "../i18n/index.ts";
import { CodeBlock } from "../kit/code-block.tsx";
import { Tokens } from "./tokens.tsx";

export function AboutTab(props: { server: ServerView; cost: CatalogCost | undefined }) {
  const software = () => {
    const { software: { name, version } = {}, protocolVersion } = props.server.catalog ?? {};
    return [name, version, protocolVersion && `MCP ${protocolVersion}`].filter(Boolean).join(" · ");
  };
  return (
    <div class="stack">
      <p>{software() || t`The server has not said what it is.`}</p>
      <Section title={t`Bridge command`} text={props.server.startCommand} />
      <Section
        title={t`Instructions, which go into the system prompt`}
        text={props.server.catalog?.instructions}
        tokens={props.cost?.instructions}
      />
    </div>
  );
}

function Section(props: { title: string; text: string | undefined; tokens?: number }) {
  return (
    <Show when={props.text}>
      {(text) => (
        <div class="stack tight">
          <div class="row">
            <h3 class="eyebrow grow">{props.title}</h3>
            <Tokens count={props.tokens} />
          </div>
          <CodeBlock text={text()} wrap />
        </div>
      )}
    </Show>
  );
}
