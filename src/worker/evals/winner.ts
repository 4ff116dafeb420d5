import { Masker } from "../../agent/masker.ts";
import { type WordingChange, wordingChanges, writeChanges } from "../../evals/wording-changes.ts";
import { allToolsOf } from "../../evals/read-suite.ts";
import type { Report } from "../../evals/report.ts";
import type { Variant } from "../../evals/run-trial.ts";
import type { Suite } from "../../evals/suite.ts";
import { caseRatesOf, verdictOf } from "../../evals/summarize.ts";
import { quote } from "../../mcp/bridge.ts";
import { callsInText, notableDialect } from "../../protocols/catalogue.ts";
import type { Host } from "../host.ts";
import { commandOf } from "../mcp/server-drafts.ts";
import type { StoredServer } from "../mcp/view.ts";
import { fileName } from "../transfer/file-name.ts";
import { storedSecrets } from "../transfer/stored-secrets.ts";
import { followedServers } from "./followed-servers.ts";
import type { StoredRun } from "./run-store.ts";

/** The variant of a run that passed most, and what it takes to keep it. */
export interface Winner {
  label: string;
  variant: Variant;
  /** Its lead over the first variant is more than chance. Absent if it is the first. */
  isClear?: boolean;
  changes: WordingChange[];
  diff: string;
  /** Runs the suite against this run's results, both under the names that they download with. */
  command: string;
}

/** `suite` is the run's own copy. Of variants that tie, the earliest wins. */
export async function winnerOf(host: Host, run: StoredRun, suite: Suite, report: Report): Promise<Winner> {
  const rates = report.results.map(({ passRate }) => passRate);
  const index = rates.indexOf(Math.max(...rates));
  const { label, variant } = run.variants[index]!;
  const ratesOf = (at: number) =>
    caseRatesOf(
      "",
      report.trials.filter((trial) => trial.variant === at),
      report.cases,
    );
  const changes = wordingChanges(allToolsOf(suite), variant.tools ?? {});
  const server = suite.server && (await followedServers(host).find(suite.server));
  const spellings = (await storedSecrets(host.profile)).flatMap((secret) => [
    secret,
    quote(secret).replace(/^'|'$/g, ""),
  ]);
  const masker = new Masker(spellings.map((secret) => [secret, "SECRET"]));
  const options = [
    ...(suite.server ? serverOptions(server, masker) : []),
    ...variantOptions(variant),
    ["--repeats", run.repeats > 1 ? run.repeats : undefined],
    ["--baseline", fileName(suite.name, "-results.json")],
    ["--out", "junit.xml"],
  ] satisfies Option[];
  const written = options.flatMap(([flag, value]) =>
    value === true
      ? flag
      : value === undefined || value === false
        ? []
        : `${flag} ${quote(masker.mask(String(value)))}`,
  );
  return {
    label,
    variant,
    isClear: index > 0 ? verdictOf(ratesOf(0), ratesOf(index), rates.length - 1).clear : undefined,
    changes,
    diff: writeChanges(changes),
    command: [`wireloupe eval ${quote(fileName(suite.name, ".json"))}`, ...written].join(" \\\n  "),
  };
}

type Option = [flag: string, value: string | number | boolean | undefined];

/** `--stdio` reads only words and quotes. */
const NEEDS_SHELL = /[;&|<>()~$`*?#\n]|\\\W/;

function serverOptions(server: StoredServer | undefined, { mask }: Masker): Option[] {
  // Masked before it is quoted, which could change how a secret is spelled.
  const command = server && mask(commandOf(server) ?? "");
  if (command) return [["--stdio", NEEDS_SHELL.test(command) ? `sh -c ${quote(command)}` : command]];
  const headers = Object.keys(server?.headers ?? {}).map((name): Option => [
    "--mcp-header",
    `${name}: SECRET`,
  ]);
  return [["--mcp", server?.url ?? "URL"], ...headers];
}

function variantOptions(variant: Variant): Option[] {
  const { model, sampling = {} } = variant;
  const endpoint = model?.kind === "endpoint" ? model : undefined;
  return [
    ["--endpoint", endpoint?.baseUrl ?? "URL"],
    ["--model", endpoint?.modelId ?? "ID"],
    ["--api", endpoint?.api],
    ["--protocol", variant.protocol],
    ["--dialect", notableDialect(variant)],
    ["--temperature", sampling.temperature],
    ["--max-tokens", sampling.maxTokens],
    ["--seed", sampling.seed],
    ["--reasoning-effort", sampling.reasoningEffort],
    ["--system-prompt", variant.systemPrompt ? "system-prompt.txt" : undefined],
    ["--xml-template", variant.xmlTemplate && callsInText(variant) ? "xml-template.txt" : undefined],
    ["--strict", variant.strict],
    ["--no-constrain", variant.constrainCalls === false],
  ];
}
