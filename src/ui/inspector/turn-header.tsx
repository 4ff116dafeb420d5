import type { JSX } from "@solidjs/web";
import { ChevronLeft, ChevronRight, ChevronsRight } from "lucide";
import { For, Show } from "solid-js";
import type { Place, TurnView } from "../../worker/inspector/views.ts";
import { authorName, formatName } from "../chat/names.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { IconButton } from "../kit/button.tsx";
import { formatCount, formatDuration } from "../kit/format.ts";
import { selectedTurnId, selectTurn } from "../state/layout.ts";
import { priceLabel, tokenLabel } from "./labels.ts";
import { TryAgainMenu } from "./try-again-menu.tsx";

export function TurnHeader(props: {
  turn: TurnView;
  place: Place;
  onAttempt: (exchangeId: string) => void;
  children: JSX.Element;
}) {
  const figures = () => {
    const { usage, estimate, firstToken, tokensPerSecond, price } = props.turn;
    const tokens = usage ?? estimate;
    return [
      { name: t`Tokens in`, value: tokens && tokenLabel(tokens.inputTokens, !usage) },
      { name: t`Tokens out`, value: tokens && tokenLabel(tokens.outputTokens, !usage) },
      { name: t`First token`, value: firstToken === undefined ? undefined : formatDuration(firstToken) },
      { name: t`Tokens/s`, value: tokensPerSecond === undefined ? undefined : formatCount(tokensPerSecond) },
      ...(price ? [{ name: t`Price`, value: priceLabel(price) }] : []),
    ];
  };
  const origin = () =>
    [
      authorName(props.turn.model),
      props.turn.format && formatName(props.turn.format),
      props.turn.constrained && t`constrained`,
      props.turn.api,
    ]
      .filter(Boolean)
      .join(" · ");

  return (
    <div class="stack snug">
      <div class="row">
        <h2 class="row grow numeric">
          {t`Turn ${props.turn.number} of ${props.turn.count}`}
          <Show when={props.turn.live}>
            <Badge tone="accent">{t`live`}</Badge>
          </Show>
        </h2>
        <div class="row gapless">
          <IconButton
            small
            repeats
            icon={ChevronLeft}
            label={t`Earlier turn`}
            disabled={!props.turn.previousId}
            onClick={() => selectTurn(props.turn.previousId)}
          />
          <IconButton
            small
            repeats
            icon={ChevronRight}
            label={t`Later turn`}
            disabled={!props.turn.nextId}
            onClick={() => selectTurn(props.turn.nextId)}
          />
          <IconButton
            small
            icon={ChevronsRight}
            label={t`Follow the latest turn`}
            disabled={selectedTurnId() === undefined}
            onClick={() => selectTurn(undefined)}
          />
          {props.children}
        </div>
        <TryAgainMenu
          messageId={props.turn.messageId}
          exchangeId={props.place.exchangeId}
          hasResults={props.turn.hasResults}
        />
      </div>
      <p class="hint truncate" title={origin()}>
        {origin()}
      </p>
      <dl class="inspector-figures boxed">
        <For each={figures()} keyed={false}>
          {(figure) => (
            <div>
              <dt class="truncate">{figure().name}</dt>
              <dd class="numeric truncate">{figure().value ?? "–"}</dd>
            </div>
          )}
        </For>
      </dl>
      <Show when={props.turn.attempts.length > 1}>
        <select aria-label={t`Attempt`} onChange={(event) => props.onAttempt(event.currentTarget.value)}>
          <For each={props.turn.attempts} keyed={false}>
            {(attempt, index) => (
              <option value={attempt().exchangeId} selected={attempt().exchangeId === props.place.exchangeId}>
                {t`Attempt ${index + 1} of ${props.turn.attempts.length}`}
                {attempt().status === undefined ? "" : ` · HTTP ${attempt().status}`}
                {attempt().failed ? ` · ${t`failed`}` : ""}
              </option>
            )}
          </For>
        </select>
      </Show>
    </div>
  );
}
