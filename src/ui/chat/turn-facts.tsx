import { ScanSearch } from "lucide";
import { For } from "solid-js";
import type { Turn } from "../../agent/message.ts";
import type { ProtocolName } from "../../agent/settings.ts";
import { t } from "../i18n/index.ts";
import { showExchange } from "../inspector/navigation.ts";
import { Button } from "../kit/button.tsx";
import { formatCost, formatCount, formatDuration } from "../kit/format.ts";
import { tokensOf } from "./context-use.ts";
import { protocolName } from "./names.ts";

/** A turn's protocol, tokens and time, and the way to its exchange. `turn` is absent while it streams. */
export function TurnFacts(props: { messageId: string; protocol: ProtocolName; turn?: Turn }) {
  return (
    <div class="turn-facts">
      <Button
        small
        variant="ghost"
        icon={ScanSearch}
        onClick={() => showExchange(props.messageId)}
      >{t`Inspect`}</Button>
      <span>{protocolName(props.protocol)}</span>
      <For each={props.turn ? factsOf(props.turn) : []}>{(fact) => <span>{fact}</span>}</For>
    </div>
  );
}

function factsOf(turn: Turn): string[] {
  const { usage, timing } = turn;
  const tokens = tokensOf(turn);
  const count = (value: number) => (tokens?.estimated ? "~" : "") + formatCount(value);
  const isLocal = turn.model.source === "web-llm" || turn.model.source === "gguf";
  const facts = [
    tokens && t`${count(tokens.inputTokens)} in, ${count(tokens.outputTokens)} out`,
    usage?.cacheReadTokens && t`${formatCount(usage.cacheReadTokens)} cached`,
    usage?.cost && formatCost(usage.cost),
    timing && formatDuration(timing.endedAt - timing.startedAt),
    isLocal &&
      timing?.firstTokenAt &&
      t`first token ${formatDuration(timing.firstTokenAt - timing.startedAt)}`,
    usage?.prefillTokensPerSecond && t`prefill ${usage.prefillTokensPerSecond.toFixed(1)} tok/s`,
    usage?.decodeTokensPerSecond && t`decode ${usage.decodeTokensPerSecond.toFixed(1)} tok/s`,
  ];
  return facts.filter((fact) => typeof fact === "string");
}
