import type { Message, Turn } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import type { Setup } from "../../../agent/settings.ts";
import { quote } from "../evidence.ts";
import type { Observation } from "../finding.ts";
import { type PromptChange, setupChange } from "./prompt-change.ts";

/** Providers cache no shorter prefix, so a smaller loss is none. */
const LEAST_LOSS = 1024;
/** Some cache in steps, or only up to a mark, and so always read the end of a prompt again. */
const USUAL_LOSS = 0.1;
/** The shortest life that providers give a cached prefix. */
const CACHE_MINUTES = 5;

/** Two turns whose requests followed one another. */
export interface Succession {
  before: Message;
  after: Message;
  setups: ReadonlyMap<string, Setup>;
  /** Compares the recorded requests, if there are any. It is asked only when nothing else tells. */
  historyChange(): Promise<PromptChange | undefined>;
}

/** Why a request could not reuse what the one before it had left in the cache. */
export async function brokenPrefix(succession: Succession): Promise<Observation[]> {
  const [old, turn] = [succession.before.turn, succession.after.turn];
  if (!old || !turn || !mayHaveMissed(old, turn)) return [];
  const sent = promptSize(old);
  const read = turn.usage?.cacheReadTokens;
  const change = await changeOf(succession, old, turn);
  if (!change) return unexplainedMiss(succession, old, turn);

  const lost = read === undefined || !old.usage ? undefined : sent - read;
  const estimate = Math.min(sent, change.tokens ?? sent);
  // A reported miss is not laid at the door of a change near the prompt's end.
  if (estimate < LEAST_LOSS) return unexplainedMiss(succession, old, turn);
  return [
    {
      severity: "warning",
      title: change.title,
      explanation:
        lost === undefined
          ? say`${change.what} No cache can serve what follows, about ${estimate} tokens.`
          : say`${change.what} Of the ${sent} tokens sent before, the endpoint read ${lost} again.`,
      evidence: change.evidence,
      fixes: [],
    },
  ];
}

/** False where the figures alone show that nothing worth telling was lost. */
export function mayHaveMissed(old: Turn, turn: Turn): boolean {
  const sent = promptSize(old);
  const lost = sent - (turn.usage?.cacheReadTokens ?? 0);
  return turn.model.source !== "by-hand" && lost >= Math.max(LEAST_LOSS, sent * USUAL_LOSS);
}

function promptSize({ usage, estimate }: Turn): number {
  return (usage ?? estimate)?.inputTokens ?? 0;
}

async function changeOf(succession: Succession, old: Turn, turn: Turn): Promise<PromptChange | undefined> {
  if (old.model.id !== turn.model.id)
    return {
      title: say`Another model could not use the cached prefix`,
      what: say`The model was ${old.model.id} and is now ${turn.model.id}.`,
      evidence: quote("request", `${old.model.id} → ${turn.model.id}`),
    };
  const [before, after] = [old, turn].map(({ setupId = "" }) => succession.setups.get(setupId));
  const change = before && after && setupChange(before, after);
  if (change) return change;
  if (!turn.compaction) return succession.historyChange();
  return {
    title: say`Compaction broke the cached prefix`,
    what: say`Earlier messages were shortened or left out.`,
    evidence: quote("request", `${turn.compaction.tokensBefore} → ${turn.compaction.tokensAfter}`),
  };
}

/** The cache was in use, and most of it was lost all the same. */
function unexplainedMiss({ before, after }: Succession, old: Turn, turn: Turn): Observation[] {
  const { inputTokens: sent = 0, cacheReadTokens, cacheWriteTokens } = old.usage ?? {};
  const read = turn.usage?.cacheReadTokens;
  const cached = (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0);
  if (read === undefined || read >= cached / 2) return [];
  const startOf = (message: Message) => message.turn?.timing?.startedAt ?? message.createdAt;
  const minutes = Math.floor((startOf(after) - startOf(before)) / 60_000);
  const expired = minutes >= CACHE_MINUTES;
  return [
    {
      severity: "note",
      title: expired ? say`The cached prefix had probably expired` : say`The cached prefix was not reused`,
      explanation: expired
        ? say`The request came ${minutes} minutes after the one before it, and ${read} of that one's ${sent} tokens came from the cache.`
        : say`Only ${read} of the ${sent} tokens sent before came from the cache. Nothing that was recorded shows why.`,
      evidence: quote("usage", `${cached} → ${read}`),
      fixes: [],
    },
  ];
}
