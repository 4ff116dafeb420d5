import { newId } from "../../agent/id.ts";
import { isFromUser, type Message } from "../../agent/message.ts";
import { estimateTokens, MESSAGE_OVERHEAD_TOKENS } from "../../agent/tokens.ts";
import { toolKey } from "../../agent/tool.ts";
import { CallLog } from "../../analysis/call-log.ts";
import type { Finding } from "../../analysis/findings/finding.ts";
import { applyRules, findingsOf, replyFindingsOf } from "../../analysis/findings/index.ts";
import { gravestFirst } from "../../analysis/severity.ts";
import { apparentTruncation } from "../../analysis/findings/rules/truncated-prompt.ts";
import { runFindingsOf } from "../../analysis/findings/run-findings.ts";
import { mayHaveMissed } from "../../analysis/findings/run/broken-prefix.ts";
import { ToolSpending } from "../../analysis/findings/run/tool-spending.ts";
import { priceOf } from "../../analysis/price.ts";
import { fold, foldedText, queryWords, searchedText } from "../../analysis/searched-text.ts";
import { logTurn, resultsAfter, type TurnRecord } from "../../analysis/turn-record.ts";
import type { PriceList } from "../inspector/price-list.ts";
import type { TurnReader } from "../inspector/turn-reader.ts";
import { rowOf } from "./turn-row.ts";
import type { KnownRows, OverviewUpdate, TurnRow } from "./views.ts";

/** What is kept of a turn beside its row. */
interface Entry {
  /** Its reply's place in the branch. */
  index: number;
  /** The findings about its setup that no earlier row has shown. */
  news: Finding[];
  findings: Finding[];
}

/**
 * The rows of one branch, made in a single pass that goes on as the branch grows. What a row needs of
 * earlier turns is carried along, so each costs about the same however long the branch is.
 */
export class TurnTable {
  readonly #edition = newId();
  readonly #reader: TurnReader;
  readonly #pricesOf: PriceList;
  readonly #branch: Message[] = [];
  readonly #entries: Entry[] = [];
  readonly #rows: TurnRow[] = [];
  readonly #spending = new ToolSpending();
  readonly #setupsSeen = new Set<string>();
  readonly #newsSeen = new Set<string>();
  #run = new CallLog();
  /** Our estimate of the first `messages` of the branch, for turns that have no figures of their own. */
  readonly #counted = { messages: 0, tokens: 0 };

  constructor(reader: TurnReader, pricesOf: PriceList) {
    this.#reader = reader;
    this.#pricesOf = pricesOf;
  }

  /** Takes in what the open branch has gained. False if it no longer holds this one. One call at a time. */
  async catchUp(): Promise<boolean> {
    const { tree, header } = this.#reader.conversation;
    const gained = tree.branchBetween(this.#branch.at(-1)?.id, header.leafId);
    if (!gained) return false;
    const from = this.#branch.length;
    for (const message of gained) this.#branch.push(message);

    const last = this.#entries.at(-1);
    if (last && gained[0]?.role === "tool" && this.#endOf(last) > from) await this.#makeRow(last);
    await this.#reader.readAhead(inDoubt(gained));
    for (const [at, { role }] of gained.entries()) if (role === "assistant") await this.#addTurn(from + at);
    return true;
  }

  since(known: KnownRows | undefined): OverviewUpdate {
    const from = known?.edition === this.#edition ? Math.max(0, known.count - 1) : 0;
    return {
      edition: this.#edition,
      from,
      rows: this.#rows.slice(from),
      unusedTools: this.#spending.unused(),
    };
  }

  /** The ids of the turns that hold every word: in what was asked, the reply, its results or its findings. */
  matching(query: string): string[] {
    const words = queryWords(query);
    return this.#entries.flatMap((entry, at) => {
      const { messageId, findings } = this.#rows[at]!;
      const texts = [
        ...this.#branch.slice(this.#endOf(this.#entries[at - 1]), this.#endOf(entry)).map(foldedText),
        ...findings.map(({ title }) => fold(title)),
      ];
      return words.every((word) => texts.some((text) => text.includes(word))) ? [messageId] : [];
    });
  }

  async #addTurn(index: number): Promise<void> {
    const last = this.#entries.at(-1);
    if (last) logTurn(this.#run, this.#branch, last.index);
    if (this.#branch.slice(last?.index, index).some(isFromUser)) this.#run = new CallLog();

    const record = this.#recordAt(index);
    const entry: Entry = { index, news: await this.#newsOf(record), findings: [] };
    const { message, setup } = record;
    this.#spending.add(message, setup, message.turn && (await this.#pricesOf(message.turn)));
    this.#entries.push(entry);
    await this.#makeRow(entry);
  }

  /** For the last entry, which is made again with each of its results. */
  async #makeRow(entry: Entry): Promise<void> {
    const at = this.#entries.length - 1;
    const before = this.#entries[at - 1];
    const record = this.#recordAt(entry.index);
    const { message } = record;
    const succession = this.#reader.succession(before && this.#branch[before.index], message);
    entry.findings = gravestFirst([
      ...(await this.#replyFindings(record, before)),
      ...(await runFindingsOf(record, succession)),
      ...entry.news,
    ]);
    this.#rows[at] = rowOf(record, {
      number: at + 1,
      asked: this.#branch.slice(before?.index, entry.index).findLast(isFromUser),
      findings: entry.findings,
      earlierFindings: before?.findings ?? [],
      price: message.turn && priceOf(message.turn, await this.#pricesOf(message.turn)),
      estimate: () => this.#estimateAt(entry.index),
    });
  }

  /** Only its request shows that a prompt was truncated, so that is read where a suspicion begins. */
  async #replyFindings(record: TurnRecord, before: Entry | undefined): Promise<Finding[]> {
    const suspicions = applyRules({ truncatedPrompt: apparentTruncation }, record);
    const isTruncation = ({ rule }: Finding) => rule === "truncatedPrompt";
    if (suspicions.length > 0 && !before?.findings.some(isTruncation))
      return replyFindingsOf(await this.#reader.withRequest(record));
    return [...replyFindingsOf(record).filter((finding) => !isTruncation(finding)), ...suspicions];
  }

  /** The rules about a setup read a whole request, so they run once for each model and set of tools. */
  async #newsOf(record: TurnRecord): Promise<Finding[]> {
    const { setup, message } = record;
    const { model, protocol } = message.turn ?? {};
    const isNew = (key: unknown) => addNew(this.#setupsSeen, JSON.stringify([model?.id, protocol, key]));
    if (!isNew(setup?.id) || !isNew(setup?.tools.map(toolKey).sort() ?? [])) return [];
    return findingsOf(await this.#reader.withRequest(record)).filter(
      ({ standing, title }) => standing && addNew(this.#newsSeen, title),
    );
  }

  #recordAt(index: number): TurnRecord {
    const branch = this.#branch;
    const message = branch[index]!;
    return {
      // Few rules ask for it.
      get history() {
        return branch.slice(0, index);
      },
      previous: branch[index - 1],
      run: this.#run,
      message,
      results: resultsAfter(branch, index),
      setup: this.#reader.conversation.setups.get(message.turn?.setupId ?? ""),
    };
  }

  /** The index after a turn's last result. */
  #endOf(entry: Entry | undefined): number {
    let end = entry ? entry.index + 1 : 0;
    while (entry && this.#branch[end]?.role === "tool") end++;
    return end;
  }

  #estimateAt(index: number): { inputTokens: number; outputTokens: number } {
    const tokensAt = (at: number) => estimateTokens(searchedText(this.#branch[at]!));
    const counted = this.#counted;
    while (counted.messages < index) counted.tokens += tokensAt(counted.messages++) + MESSAGE_OVERHEAD_TOKENS;
    return { inputTokens: counted.tokens, outputTokens: tokensAt(index) };
  }
}

/** The ids of the turns whose requests must tell whether the cached prefix held, or whether the prompt was cut. */
function inDoubt(messages: Message[]): string[] {
  const replies = messages.filter(({ turn }) => turn);
  return replies.flatMap((message, at) => {
    const [old, turn] = [replies[at - 1]?.turn, message.turn];
    const isOpen = (old && turn && mayHaveMissed(old, turn)) || apparentTruncation({ message }).length > 0;
    return isOpen ? [message.id] : [];
  });
}

/** Gives false if the set had it already. */
function addNew(set: Set<string>, key: string): boolean {
  return !set.has(key) && Boolean(set.add(key));
}
