import { FlaskConical } from "lucide";
import { createSignal, createUniqueId, For, lazy, Show } from "solid-js";
import type { Expectation } from "../../analysis/expectation.ts";
import { toolKey, worker } from "../../worker/client.ts";
import type { Place } from "../../worker/inspector/views.ts";
import { t, translate } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { TextField } from "../kit/field.tsx";
import { createQuery } from "../kit/query.ts";
import { isRunning } from "../state/conversation.ts";
import { openResend, showsRequestsFirst } from "../state/runs.ts";
import { EvidenceView } from "./finding-card.tsx";
import { FixButtons } from "./fix-buttons.tsx";
import { SamplesView } from "./samples-view.tsx";

const WhyDialog = lazy(() => import("../experiments/why-dialog.tsx"));

const MOST_CHIPS = 12;

/** It outlasts the turn, since each thing tried makes a new one. */
const [wanted, setWanted] = createSignal("");

/** For a turn with no call or the wrong one: the user names a tool, and learns whether the model could have called it. */
export function ExpectedTool(props: { place: Place; tools: string[]; madeCalls?: boolean }) {
  const listId = createUniqueId();
  const expectation = createQuery(
    () => ({ place: props.place, name: wanted().trim() }),
    async ({ place, name }) => (name ? worker.inspector.expectation(place, name) : undefined),
    { quiet: true },
  );
  return (
    <div class="card stack">
      <h3>{props.madeCalls ? t`I expected another tool` : t`I expected a tool`}</h3>
      <TextField
        label={t`Which one?`}
        class="mono"
        list={listId}
        autocomplete="off"
        spellcheck="false"
        value={wanted()}
        onText={setWanted}
      />
      <datalist id={listId}>
        <For each={props.tools}>{(key) => <option value={key} />}</For>
      </datalist>
      <Show
        when={expectation()}
        fallback={
          <div class="row wrap">
            <For each={props.tools.slice(0, MOST_CHIPS)}>
              {(key) => (
                <Button small class="mono" onClick={() => setWanted(key)}>
                  <span class="truncate">{key}</span>
                </Button>
              )}
            </For>
          </div>
        }
      >
        {(found) => <Verdict place={props.place} expectation={found()} />}
      </Show>
    </div>
  );
}

function Verdict(props: { place: Place; expectation: Expectation }) {
  const [isAsking, setAsking] = createSignal(false);
  const offered = () => (props.expectation.sent ? props.expectation.tool : undefined);

  async function insist(tool: { name: string; server?: string }, how: "force" | "only") {
    const { place } = props;
    if (!showsRequestsFirst()) return worker.inspector.insist(place, tool, how);
    openResend({ messageId: place.messageId, once: await worker.inspector.insistence(place, tool, how) });
  }

  return (
    <>
      <Callout tone={props.expectation.sent ? "accent" : "warning"} role="status">
        <For each={props.expectation.facts} keyed={false}>
          {(fact, index) => <p>{index === 0 ? <strong>{translate(fact())}</strong> : translate(fact())}</p>}
        </For>
      </Callout>
      <Show when={props.expectation.mention}>{(mention) => <EvidenceView evidence={mention()} />}</Show>
      <Show when={props.expectation.definition}>
        {(definition) => (
          <Disclosure open summary={t`What the model was told`}>
            <CodeBlock class="inspector-short" text={definition()} wrap />
          </Disclosure>
        )}
      </Show>
      <div class="row wrap">
        <Show when={offered()}>
          {(tool) => (
            <>
              <Button
                small
                variant="primary"
                icon={FlaskConical}
                onClick={() => setAsking(true)}
              >{t`Find out why`}</Button>
              <Show when={isAsking()}>
                <Boundary>
                  <WhyDialog
                    place={props.place}
                    expected={toolKey(tool())}
                    onClose={() => setAsking(false)}
                  />
                </Boundary>
              </Show>
              <Button
                small
                disabled={isRunning()}
                onClick={() => insist(tool(), "force")}
              >{t`Force it`}</Button>
              <Button
                small
                disabled={isRunning()}
                onClick={() => insist(tool(), "only")}
              >{t`Offer only it`}</Button>
              <FixButtons
                messageId={props.place.messageId}
                fixes={[{ kind: "reword", label: t`Reword it`, toolKey: toolKey(tool()) }]}
              />
              <Button
                small
                disabled={isRunning()}
                onClick={() => worker.inspector.sampleReplies(props.place, toolKey(tool()))}
              >
                {t`Run five times and count`}
              </Button>
            </>
          )}
        </Show>
        <FixButtons messageId={props.place.messageId} fixes={props.expectation.fixes} />
      </div>
      <SamplesView {...props.place} />
    </>
  );
}
