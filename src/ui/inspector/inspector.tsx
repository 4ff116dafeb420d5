import { Maximize2 } from "lucide";
import { createEffect, createMemo, createSignal, Match, onSettled, Show, Switch } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { Place, TurnView } from "../../worker/inspector/views.ts";
import { t } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { IconButton } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { createQuery } from "../kit/query.ts";
import { Tabs } from "../kit/tabs.tsx";
import { isRunning, liveTurn, messages, settings } from "../state/conversation.ts";
import { selectedTurnId } from "../state/layout.ts";
import { CostSection } from "./cost-section.tsx";
import { createFindings } from "./findings-query.ts";
import { FindingsSection } from "./findings-section.tsx";
import { placeOf, section, type Section, setSection } from "./navigation.ts";
import { NextSection } from "./next-section.tsx";
import { RequestSection } from "./request-section.tsx";
import { ResponseSection } from "./response-section.tsx";
import { TimelineSection } from "./timeline-section.tsx";
import { TurnHeader } from "./turn-header.tsx";
import "./inspector.css";
import "./token-charts.css";

/** Raw traffic has no events of its own, so a request under way is looked at this often. */
const POLL_MS = 400;

/** The Inspector tab, for the selected turn of the open conversation. */
export default function Inspector() {
  const [enlarged, setEnlarged] = createSignal(false);
  let frame!: HTMLDivElement;

  // The button that opened the dialog is gone with the contents that moved into it.
  function shrink() {
    setEnlarged(false);
    onSettled(() => frame.closest<HTMLElement>("[tabindex]")?.focus());
  }

  return (
    <div ref={frame}>
      <Show when={enlarged()} fallback={<Contents onEnlarge={() => setEnlarged(true)} />}>
        <Dialog title={t`Inspector`} onClose={shrink}>
          <Contents />
        </Dialog>
      </Show>
    </div>
  );
}

function Contents(props: { onEnlarge?: () => void }) {
  const messageId = createMemo(
    () =>
      selectedTurnId() ??
      liveTurn()?.messageId ??
      messages().findLast(({ role }) => role === "assistant")?.id,
  );
  return (
    <div class="inspector stack">
      <Show when={messageId()} fallback={<NextSection />}>
        {(id) => <Turn messageId={id()} onEnlarge={props.onEnlarge} />}
      </Show>
    </div>
  );
}

function Turn(props: { messageId: string; onEnlarge?: () => void }) {
  const [tick, setTick] = createSignal(0);
  const liveId = createMemo(() => liveTurn()?.messageId);
  createEffect(
    () => liveId() === props.messageId,
    (live) => {
      const timer = live ? setInterval(() => setTick((count) => count + 1), POLL_MS) : undefined;
      return () => clearInterval(timer);
    },
  );
  const view = createQuery(
    () => ({
      place: placeOf(props.messageId),
      after: [tick(), liveId(), isRunning(), messages(), settings().prices],
    }),
    async ({ place }) => ({ place, turn: await worker.inspector.turn(place) }),
    { quiet: true },
  );
  return (
    <Answer to={view}>
      {(shown) => <Sections place={shown().place} turn={shown().turn} onEnlarge={props.onEnlarge} />}
    </Answer>
  );
}

function Sections(props: { place: Place; turn: TurnView; onEnlarge?: () => void }) {
  const [chosenAttempt, setChosenAttempt] = createSignal<string>();
  const place = createMemo(
    (): Place => {
      const { attempts } = props.turn;
      const attempt = attempts.find(({ exchangeId }) => exchangeId === chosenAttempt()) ?? attempts.at(-1);
      return { ...props.place, exchangeId: attempt?.exchangeId };
    },
    { equals: (a, b) => JSON.stringify(a) === JSON.stringify(b) },
  );
  const findings = createFindings(place, worker.inspector.findings);
  const findingCount = () => findings()?.findings.length ?? 0;
  const tabs = (): { value: Section; label: string }[] => [
    { value: "request", label: t`Request` },
    { value: "response", label: t`Response` },
    { value: "cost", label: t`Cost` },
    { value: "timeline", label: t`Timeline` },
    { value: "findings", label: findingCount() > 0 ? t`Findings (${findingCount()})` : t`Findings` },
    { value: "next", label: t`Next` },
  ];

  return (
    <>
      <TurnHeader turn={props.turn} place={place()} onAttempt={setChosenAttempt}>
        <Show when={props.onEnlarge}>
          <IconButton
            small
            class="inspector-enlarge"
            icon={Maximize2}
            label={t`Enlarge`}
            onClick={props.onEnlarge}
          />
        </Show>
      </TurnHeader>
      <Tabs label={t`Views of the turn`} tabs={tabs()} value={section()} onChange={setSection}>
        <Switch>
          <Match when={section() === "request"}>
            <RequestSection place={place()} />
          </Match>
          <Match when={section() === "response"}>
            <ResponseSection place={place()} turn={props.turn} />
          </Match>
          <Match when={section() === "cost"}>
            <CostSection place={place()} turn={props.turn} />
          </Match>
          <Match when={section() === "timeline"}>
            <TimelineSection place={place()} />
          </Match>
          <Match when={section() === "findings"}>
            <FindingsSection place={place()} findings={findings} live={props.turn.live} />
          </Match>
          <Match when={section() === "next"}>
            <NextSection />
          </Match>
        </Switch>
      </Tabs>
    </>
  );
}
