import type { Price } from "../../analysis/price.ts";
import type { RowFinding, TurnRow } from "../../worker/overview/views.ts";

export interface Filter {
  /** The ids of the turns that match the text, if there is one. */
  matches?: ReadonlySet<string>;
  problemsOnly: boolean;
  tool?: string;
}

export function filterRows(rows: TurnRow[], { matches, problemsOnly, tool }: Filter): TurnRow[] {
  if (!matches && !problemsOnly && tool === undefined) return rows;
  return rows.filter(
    (row) =>
      (!matches || matches.has(row.messageId)) &&
      (!problemsOnly || row.isProblem) &&
      (tool === undefined || row.calls.some((call) => call.tool === tool)),
  );
}

/** The nearest problem after or before the turn of that number. At an end the search starts over. */
export function nextProblem(rows: TurnRow[], from: number | undefined, step: 1 | -1): TurnRow | undefined {
  const problems = rows.filter(({ isProblem }) => isProblem);
  if (step < 0) problems.reverse();
  return problems.find(({ number }) => from === undefined || (number - from) * step > 0) ?? problems[0];
}

/** How often each tool was called, by name. */
export function callCounts(rows: TurnRow[]): [tool: string, count: number][] {
  const counts = new Map<string, number>();
  for (const { calls } of rows) for (const { tool } of calls) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  return [...counts].sort(([a], [b]) => a.localeCompare(b));
}

export interface Totals {
  calls: number;
  problems: number;
  tokens: TurnRow["tokens"];
  /** Of the prompts of the turns that report their use of the cache. */
  cachedShare?: number;
  time?: TurnRow["time"];
  price?: Price;
}

export function totalsOf(rows: TurnRow[]): Totals {
  // A refused request has a size, but was not paid for.
  const paid = rows.filter(({ outcome, tokens }) => outcome !== "request-failed" || !tokens.estimated);
  const cached = rows.flatMap(({ tokens }) => (tokens.cacheReadTokens === undefined ? [] : [tokens]));
  const times = rows.flatMap(({ time }) => time ?? []);
  const prices = rows.flatMap(({ price }) => price ?? []);
  return {
    calls: sum(rows, ({ calls }) => calls.length),
    problems: sum(rows, ({ isProblem }) => Number(isProblem)),
    tokens: {
      inputTokens: sum(paid, ({ tokens }) => tokens.inputTokens),
      outputTokens: sum(paid, ({ tokens }) => tokens.outputTokens),
      estimated: paid.some(({ tokens }) => tokens.estimated),
    },
    cachedShare:
      cached[0] && sum(cached, (it) => it.cacheReadTokens ?? 0) / (sum(cached, (it) => it.inputTokens) || 1),
    time: times[0] && { ms: sum(times, ({ ms }) => ms), estimated: times.some(({ estimated }) => estimated) },
    price: prices[0] && {
      dollars: sum(prices, ({ dollars }) => dollars),
      basis: prices.some(({ basis }) => basis === "estimated") ? "estimated" : "computed",
    },
  };
}

function sum<Item>(items: Item[], figureOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + figureOf(item), 0);
}

export interface RunFinding {
  /** As its first turn has it. */
  finding: RowFinding;
  first: TurnRow;
  turns: number;
}

/** The findings that bear on the whole run, each once however many turns have it. */
export function runFindings(rows: TurnRow[]): RunFinding[] {
  const byTitle = new Map<string, RunFinding>();
  for (const row of rows)
    for (const finding of row.findings) {
      if (finding.explanation === undefined) continue;
      const known = byTitle.get(finding.title) ?? { finding, first: row, turns: 0 };
      byTitle.set(finding.title, { ...known, turns: known.turns + 1 });
    }
  return [...byTitle.values()];
}
