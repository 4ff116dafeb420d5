import { FlaskConical, Plus } from "lucide";
import { createMemo, createSignal, For, Show } from "solid-js";
import type { AuditFinding } from "../../analysis/audit/index.ts";
import type { Catalog } from "../../mcp/catalog.ts";
import { toolKey, worker } from "../../worker/client.ts";
import type { CatalogCost, ServerView } from "../../worker/mcp/view.ts";
import { openSuite, revision } from "../evals/state.ts";
import { t, translate } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { LongText } from "../kit/long-text.tsx";
import { createPaging } from "../kit/paging.tsx";
import { createQuery } from "../kit/query.ts";
import { conversationId } from "../state/conversation.ts";
import { HandCall } from "../tools/hand-call.tsx";
import { FindingList } from "./findings.tsx";
import { countOf, toneOf } from "./severity.ts";
import { Tokens, totalOf } from "./tokens.tsx";

type ListedTool = Catalog["tools"][number];

export function ToolsTab(props: { server: ServerView; cost: CatalogCost | undefined }) {
  const [query, setQuery] = createSignal("");
  const tools = () => props.server.catalog?.tools ?? [];
  const found = createMemo(() => {
    const words = query().toLowerCase().split(/\s+/);
    return tools().filter(({ name, description = "" }) =>
      words.every((word) => `${name} ${description}`.toLowerCase().includes(word)),
    );
  });
  const page = createPaging(found);
  const coverage = createQuery(
    () => ({ id: props.server.id, cause: revision() }),
    ({ id }) => worker.evals.coverage(id),
  );
  const suites = () => coverage()?.suites ?? [];
  const cases = createMemo(() => new Map(Object.entries(coverage()?.cases ?? {})));
  const gone = createMemo(() =>
    [...cases().keys()].filter((name) => !tools().some((it) => it.name === name)),
  );
  const covered = () => tools().filter(({ name }) => cases().get(name)).length;

  return (
    <div class="stack">
      <div class="server-figures">
        <Show when={props.cost}>
          {(cost) => (
            <p class="numeric">
              <strong>{t`Its tools add ~${totalOf(cost().tools)} tokens to every request.`}</strong>{" "}
              <span class="muted">{t`An estimate, for function calling.`}</span>
            </p>
          )}
        </Show>
        <div class="row wrap" hidden={!coverage()}>
          <p class="numeric">
            {suites().length > 0
              ? t`Test cases cover ${covered()} of ${tools().length} tools.`
              : t`No suite tests this server yet.`}
          </p>
          <For
            each={suites()}
            fallback={
              <Button
                small
                variant="primary"
                icon={Plus}
                onClick={() => worker.evals.createServerSuite(props.server.id).then(openSuite)}
              >{t`Build its suite`}</Button>
            }
          >
            {(suite) => (
              <Button small icon={FlaskConical} onClick={() => openSuite(suite.id)}>
                {t`Open “${translate(suite.name)}”`}
              </Button>
            )}
          </For>
        </div>
      </div>
      <Show when={gone().length > 0}>
        <Callout tone="warning">{t`Cases expect tools that the server no longer has, and will fail: ${gone().join(", ")}. Change those cases, or bring the tools back.`}</Callout>
      </Show>
      <input
        type="search"
        aria-label={t`Filter tools`}
        placeholder={t`Filter tools`}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <div class="mcp-rows">
        <For
          each={page.rows()}
          keyed={({ name }) => name}
          fallback={
            <p class="hint">
              {tools().length > 0
                ? t`No tool matches. Try fewer words.`
                : t`This server lists no tool that can be used.`}
            </p>
          }
        >
          {(tool) => (
            <ToolRow
              tool={tool()}
              server={props.server.name}
              tokens={props.cost?.tools.get(tool().name)}
              cases={suites().length > 0 ? (cases().get(tool().name) ?? 0) : undefined}
              findings={props.server.findings?.filter((finding) => finding.tool === tool().name) ?? []}
            />
          )}
        </For>
      </div>
      <page.More />
    </div>
  );
}

function ToolRow(props: {
  tool: ListedTool;
  server: string;
  tokens: number | undefined;
  /** Absent while the server has no suite. */
  cases: number | undefined;
  findings: AuditFinding[];
}) {
  const description = () => props.tool.description || t`No description`;
  const key = () => toolKey({ name: props.tool.name, server: props.server });
  return (
    <Disclosure
      summary={
        <>
          <strong class="server-tool-name mono truncate">{props.tool.name}</strong>
          <span class="server-wide grow muted truncate">{description().slice(0, 200)}</span>
          <Show when={props.findings.length > 0}>
            <Badge tone={toneOf(props.findings)}>{countOf(props.findings)}</Badge>
          </Show>
          <Show when={props.cases !== undefined}>
            <span class={["server-cases small numeric", { muted: props.cases === 0 }]}>
              {props.cases === 0 ? t`No case` : props.cases === 1 ? t`1 case` : t`${props.cases ?? 0} cases`}
            </span>
          </Show>
          <Tokens count={props.tokens} />
        </>
      }
    >
      <div class="mcp-preview stack">
        <h3 class="sr-only">{props.tool.name}</h3>
        <div class="server-columns">
          <div class="stack snug">
            <div class="prewrap">
              <LongText text={description()} />
            </div>
            <Json title={t`Input schema`} value={props.tool.inputSchema} />
            <Json title={t`Output schema`} value={props.tool.outputSchema} />
            <Json title={t`Annotations`} value={props.tool.annotations} />
          </div>
          <Show when={conversationId()} keyed>
            <HandCall entry={{ key: key(), inputSchema: props.tool.inputSchema }} />
          </Show>
        </div>
        <FindingList findings={props.findings} />
      </div>
    </Disclosure>
  );
}

function Json(props: { title: string; value: object | undefined }) {
  return (
    <Show when={props.value}>
      <Disclosure class="small" summary={props.title}>
        <CodeBlock text={JSON.stringify(props.value, null, 2)} language="json" wrap />
      </Disclosure>
    </Show>
  );
}
