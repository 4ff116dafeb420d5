import { parseArgs } from "node:util";
import type { CallFormat } from "../agent/settings.ts";
import {
  callsInText,
  DEFAULT_DIALECT,
  DIALECT_NAMES,
  formatOf,
  isDialectName,
  isProtocolName,
  PROTOCOL_NAMES,
} from "../protocols/catalogue.ts";
import {
  ENDPOINT_HELP,
  ENDPOINT_OPTIONS,
  FLAG,
  numberOf,
  readEndpointOptions,
  TEXT,
} from "./endpoint-options.ts";
import { SERVER_HELP, SERVER_OPTIONS } from "./open-server.ts";
import { readEncoding } from "./read-file.ts";

export const EVAL_HELP = `Usage: wireloupe eval FILE --endpoint URL --model ID [options]

Runs a suite against an endpoint. No tool is executed.
FILE is a suite, a BFCL question file, or "starter" for the built-in suite.
With --mcp or --stdio, the tools are that server's, as they are now.

  --model ID           a model; repeat it, or separate several with commas
${ENDPOINT_HELP}
${SERVER_HELP}
  --protocol LIST      xml, native or xml,native (the default)
  --dialect LIST       XML mode's dialects, a row each: ${DIALECT_NAMES.join(", ")} or all
                       (default: ${DEFAULT_DIALECT})
  --answers FILE       BFCL's answers; without them no call is expected
  --encoding NAME      of files without a byte-order mark, such as gbk (default: utf-8)
  --repeats N          trials of each case (default: 1)
  --concurrency N      requests at a time (default: 4)
  --limit N            only the first N cases
  --system-prompt FILE replaces the cases' system prompts
  --xml-template FILE  replaces the instructions of one dialect
  --strict             repairs nothing
  --no-constrain       sends no grammar in XML mode, even to a server that takes one
  --min-pass-rate R    exits with 1 below this rate, such as 0.9 or 90%
  --baseline FILE      exits with 1 if a case that passed in these results (--out FILE.json) fails
  --json               prints {"results": [...]} in place of the table
  --out FILE           also writes every trial, as CSV (.csv), JUnit (.xml) or else JSON;
                       may be repeated
  -h, --help

Exit status: 0 done, 1 below the pass rate or the baseline, 2 a bad option or file,
3 the endpoint or the server failed before the suite could be judged, 130 interrupted.
`;

export type EvalOptions = NonNullable<ReturnType<typeof readEvalOptions>>;

/** Gives `undefined` when help was asked for. Throws an error that names the option. */
export function readEvalOptions(args: string[]) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      ...ENDPOINT_OPTIONS,
      ...SERVER_OPTIONS,
      model: { ...TEXT, multiple: true },
      protocol: { ...TEXT, multiple: true },
      dialect: { ...TEXT, multiple: true },
      answers: TEXT,
      encoding: TEXT,
      repeats: TEXT,
      concurrency: TEXT,
      limit: TEXT,
      "system-prompt": TEXT,
      "xml-template": TEXT,
      strict: FLAG,
      "no-constrain": FLAG,
      "min-pass-rate": TEXT,
      json: FLAG,
      baseline: TEXT,
      out: { ...TEXT, multiple: true },
      help: { ...FLAG, short: "h" },
    },
  });
  if (values.help) return undefined;
  const [file] = positionals;
  const models = listOf(values.model);
  if (file === undefined || positionals.length > 1) throw new Error('Give one suite file, or "starter".');
  const endpoint = readEndpointOptions(values);
  if (models.length === 0) throw new Error("Give a model's id with --model.");
  const formats = formatsOf(values.protocol, values.dialect);
  if (values["xml-template"] && formats.filter(callsInText).length > 1)
    throw new Error(
      "--xml-template holds the instructions of one dialect. Give only that one with --dialect.",
    );

  return {
    file,
    models,
    endpoint,
    server: values,
    formats,
    answers: values.answers,
    encoding: readEncoding(values.encoding),
    repeats: numberOf("repeats", values.repeats, 1, 100) ?? 1,
    concurrency: numberOf("concurrency", values.concurrency, 1, 64) ?? 4,
    limit: numberOf("limit", values.limit, 1, 1e6),
    systemPromptFile: values["system-prompt"],
    xmlTemplateFile: values["xml-template"],
    strict: values.strict ?? false,
    constrainCalls: !values["no-constrain"],
    minPassRate: rateOf(values["min-pass-rate"]),
    json: values.json ?? false,
    baseline: values.baseline,
    out: values.out ?? [],
  };
}

function listOf(given: string[] = []): string[] {
  return [...new Set(given.flatMap((list) => list.split(",")).map((item) => item.trim()))].filter(Boolean);
}

function formatsOf(protocolList: string[] = [...PROTOCOL_NAMES], dialectList?: string[]): CallFormat[] {
  const protocols = listOf(protocolList);
  if (protocols.length === 0 || !protocols.every(isProtocolName))
    throw new Error(`--protocol takes xml, native or xml,native, not "${protocolList.join(",")}".`);
  if (!dialectList) return protocols.map((protocol) => formatOf({ protocol }));

  const dialects = listOf(listOf(dialectList).flatMap((name) => (name === "all" ? DIALECT_NAMES : name)));
  if (dialects.length === 0 || !dialects.every(isDialectName))
    throw new Error(`--dialect takes ${DIALECT_NAMES.join(", ")} or all, not "${dialectList.join(",")}".`);
  if (!protocols.some((protocol) => callsInText({ protocol })))
    throw new Error("--dialect is for XML mode. Add xml to --protocol.");
  return protocols.flatMap((protocol) =>
    callsInText({ protocol }) ? dialects.map((dialect) => ({ protocol, dialect })) : { protocol },
  );
}

function rateOf(written: string | undefined): number | undefined {
  if (written === undefined) return undefined;
  const [, digits, percent] = /^(\d*\.?\d+)(%?)$/.exec(written) ?? [];
  const rate = Number(digits) / (percent ? 100 : 1);
  if (rate <= 1) return rate;
  throw new Error(`--min-pass-rate takes a rate from 0 to 1, or a percentage such as 90%, not "${written}".`);
}
