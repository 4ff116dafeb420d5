import { describeThrown, FailureError } from "../../agent/failure.ts";
import type { Prices } from "../../agent/settings.ts";
import { type Budget, budgetOf, type Expense } from "../../evals/experiments/budget.ts";
import { Ledger, type LedgerOptions, type Order } from "../../evals/experiments/ledger.ts";
import { UsageError, untilInterrupted } from "../command.ts";
import { FLAG, numberOf, type OpenEndpoint, TEXT } from "../endpoint-options.ts";
import { ServerError } from "../open-server.ts";
import { plainLine, tell, tellLines } from "../terminal.ts";

const EXIT = { done: 0, badInput: 2, unreachable: 3, interrupted: 130 };

export const EXPERIMENT_OPTIONS = {
  model: TEXT,
  "max-requests": TEXT,
  prices: TEXT,
  "dry-run": FLAG,
  encoding: TEXT,
  json: FLAG,
  help: { ...FLAG, short: "h" },
} as const;

export const EXPERIMENT_HELP = `  --prices IN,OUT      the model's dollars for a million tokens, to show the most that it can cost
  --dry-run            shows the most requests, tokens and money, and sends no request to the model
  --encoding NAME      of a file without a byte-order mark, such as gbk (default: utf-8)
  -h, --help

Exit status: 0 done, whatever was found; 2 a bad option or file; 3 the endpoint or the server failed;
130 interrupted.
`;

/** An experiment whose options and files have been checked. */
export interface Experiment extends Pick<LedgerOptions, "cap" | "ready"> {
  expenses: Expense[];
  pricesOf(order: Order): Prices | undefined;
  endpointOf(order: Pick<Order, "isForWriter">): OpenEndpoint;
  isDryRun?: boolean;
  isJson?: boolean;
  run(ledger: Ledger): Promise<{ lines: string[]; json: object }>;
}

/** What `why` and `improve` do alike. `prepare` gives the help text if that was asked for. Gives the exit status. */
export async function runExperiment(
  name: string,
  prepare: () => Promise<Experiment | string>,
): Promise<number> {
  let experiment: Experiment | string;
  let budget: Budget;
  try {
    experiment = await prepare();
    if (typeof experiment === "string") return print(experiment);
    budget = await budgetOf(experiment.cap, experiment.expenses, experiment.ready, experiment.pricesOf);
  } catch (thrown) {
    tellLines(describeThrown(thrown));
    if (thrown instanceof ServerError) return EXIT.unreachable;
    tell(`See wireloupe ${name} --help.`);
    return EXIT.badInput;
  }
  if (experiment.isDryRun)
    return print(`${experiment.isJson ? JSON.stringify(budget) : describeBudget(budget)}\n`);
  tell(describeBudget(budget));
  return carryOut(experiment);
}

async function carryOut({ cap, ready, run, endpointOf, isJson }: Experiment): Promise<number> {
  const mask = (text: string) => endpointOf({}).mask(endpointOf({ isForWriter: true }).mask(text));
  const { value: status } = await untilInterrupted(async (signal) => {
    const ledger: Ledger = new Ledger({
      cap,
      ready,
      signal,
      onTrial({ step, called, score }) {
        const result = score.outcome === "error" ? "the request failed" : called.join(", ") || "no call";
        tell(mask(`[${ledger.requests}] ${step}: ${result}`));
      },
    });
    try {
      const { lines, json } = await run(ledger);
      const text = isJson
        ? JSON.stringify({ ...json, requests: ledger.requests })
        : [...lines, `Requests: ${ledger.requests}`].map(plainLine).join("\n");
      return print(`${mask(text)}\n`);
    } catch (thrown) {
      if (signal.aborted) return EXIT.interrupted;
      if (!(thrown instanceof FailureError)) throw thrown;
      tell(mask(endpointOf(ledger.entries.at(-1) ?? {}).describe(thrown.failure)));
      return EXIT.unreachable;
    }
  });
  return status;
}

function print(text: string): number {
  process.stdout.write(text);
  return EXIT.done;
}

function describeBudget({ requests, inputTokens, outputTokens, dollars }: Budget): string {
  const [input, output] = [inputTokens, outputTokens].map((count) => count.toLocaleString("en"));
  const cost =
    dollars === undefined
      ? "Give --prices to see the cost."
      : `That costs at most $${dollars.toPrecision(3)}.`;
  return `At most ${requests} requests, with about ${input} tokens in and ${output} out. ${cost}`;
}

export function readCap(written: string | undefined): number | undefined {
  return numberOf("max-requests", written, 1, 100_000);
}

export function readPrices(option: string, written: string | undefined): Prices | undefined {
  if (written === undefined) return undefined;
  const [, input, output] = /^(\d*\.?\d+), ?(\d*\.?\d+)$/.exec(written) ?? [];
  if (output === undefined)
    throw new UsageError(`--${option} takes two numbers, such as 0.25,2, not "${written}".`);
  return { input: Number(input), output: Number(output) };
}

export function required(option: string, value: string | undefined, what: string): string {
  if (value?.trim()) return value.trim();
  throw new UsageError(`Give ${what} with --${option}.`);
}
