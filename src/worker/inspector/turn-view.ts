import { type Message, partsOf } from "../../agent/message.ts";
import { calledKey } from "../../agent/tool.ts";
import { knownTools } from "../../analysis/expectation.ts";
import type { Finding } from "../../analysis/findings/finding.ts";
import { findingsOf } from "../../analysis/findings/index.ts";
import { runFindingsOf } from "../../analysis/findings/run-findings.ts";
import { priceOf } from "../../analysis/price.ts";
import { gravestFirst } from "../../analysis/severity.ts";
import { speedOf } from "../../analysis/speed.ts";
import type { TurnRecord } from "../../analysis/turn-record.ts";
import { splitAddress } from "../../apis/index.ts";
import { formatOf } from "../../protocols/catalogue.ts";
import type { PriceList } from "./price-list.ts";
import type { TurnReader } from "./turn-reader.ts";
import type { FindingsView, TurnView } from "./views.ts";

export async function turnView(
  reader: TurnReader,
  messageId: string,
  pricesOf: PriceList,
): Promise<TurnView> {
  const { conversation } = reader;
  const exchanges = await reader.attempts(messageId);
  const { branch, index } = reader.locate(messageId);
  const running = conversation.openLane?.turn;
  const ids = branch.filter(({ role }) => role === "assistant").map(({ id }) => id);
  if (running && branch.at(-1)?.id === conversation.header.leafId) ids.push(running.messageId);
  const at = ids.indexOf(messageId);
  const live = running?.messageId === messageId;
  const turn = branch[index]?.turn;
  const source = live ? running : turn;
  return {
    messageId,
    number: at + 1,
    count: ids.length,
    previousId: ids[at - 1],
    nextId: ids[at + 1],
    live,
    hasResults: branch[index + 1]?.role === "tool",
    format: source && formatOf(source),
    constrained: turn?.constrained,
    api: splitAddress(exchanges.at(-1)?.url ?? "")?.api.label,
    model: source?.model,

    usage: turn?.usage,
    estimate: turn?.estimate,
    price: turn && priceOf(turn, await pricesOf(turn)),
    ...speedOf(turn, exchanges.at(-1)),
    attempts: exchanges.map(({ id, status, failure }) => ({
      exchangeId: id,
      status,
      failed: failure !== undefined,
    })),
  };
}

/** For the inspector: the turn's own findings, and those of its place in the run. */
export async function findingsView(reader: TurnReader, messageId: string): Promise<FindingsView> {
  if (isLive(reader, messageId)) return { findings: [] };
  const record = await reader.record(messageId);
  const { message, history } = record;
  const inRun = await runFindingsOf(record, reader.succession(history.findLast(isReply), message));
  return {
    findings: gravestFirst([...findingsOf(record), ...inRun]),
    failure: message.turn?.failure,
    uncalled: uncalledIn(record),
    madeCalls: madeCalls(record),
  };
}

/** For the chat: what the run has already said or shown is not said again on each turn. */
export async function newsView(reader: TurnReader, messageId: string): Promise<FindingsView> {
  if (isLive(reader, messageId)) return { findings: [] };
  const record = await reader.record(messageId);
  const findings = findingsOf(record);
  const before = record.history.findLast(isReply);
  const repeats = before && findings.some(({ standing }) => standing);
  const told = new Set(repeats ? findingsOf(await reader.record(before.id)).flatMap(topicsOf) : []);
  return {
    findings: findings.filter(
      (finding) => !finding.standing || topicsOf(finding).some((topic) => !told.has(topic)),
    ),
    uncalled: record.previous?.role === "tool" || madeCalls(record) ? undefined : uncalledIn(record),
  };
}

/** A sum of findings is news again once it holds a new one, as when another server has been connected. */
function topicsOf({ rule, details }: Finding): string[] {
  return details?.map(({ subject, title }) => `${subject} ${title}`) ?? [rule];
}

const isReply = ({ role }: Message) => role === "assistant";

function isLive({ conversation }: TurnReader, messageId: string): boolean {
  return conversation.openLane?.turn?.messageId === messageId;
}

const madeCalls = ({ message }: TurnRecord) => partsOf(message, "tool-call").length > 0;

function uncalledIn(record: TurnRecord): string[] | undefined {
  const { message } = record;
  const called = new Set(partsOf(message, "tool-call").map(calledKey));
  const others = knownTools(record).filter((key) => !called.has(key));
  return message.turn?.failure || (called.size > 0 && others.length === 0) ? undefined : others;
}
