import { parseArgs } from "node:util";
import { type CallFormat, REASONING_EFFORTS } from "../agent/settings.ts";
import { API_NAMES } from "../apis/index.ts";
import {
  callsInText,
  DEFAULT_DIALECT,
  DIALECT_NAMES,
  formatOf,
  isDialectName,
  isProtocolName,
  PROTOCOL_NAMES,
} from "../protocols/catalogue.ts";
import { readEncoding } from "./read-file.ts";

export const EVAL_HELP = `Usage: wireloupe eval FILE --endpoint URL --model ID [options]

Runs a suite against an endpoint. No tool is executed.
FILE is a suite, a BFCL question file, or "starter" for the built-in suite.

  --endpoint URL       the base URL, such as http://127.0.0.1:11434/v1
  --model ID           a model; repeat it, or separate several with commas
  --api API            ${API_NAMES.join(", ")}; the first is the default
  --protocol LIST      xml, native or xml,native (the default)
  --dialect LIST       XML mode's dialects, a row each: ${DIALECT_NAMES.join(", ")} or all
                       (default: ${DEFAULT_DIALECT})
  --answers FILE       BFCL's answers; without them no call is expected
  --encoding NAME      of files without a byte-order mark, such as gbk (default: utf-8)
  --key-env NAME       the variable that holds the key (default: WIRELOUPE_API_KEY)
  --repeats N          trials of each case (default: 1)
  --concurrency N      requests at a time (default: 4)
  --limit N            only the first N cases
  --temperature N, --max-tokens N, --seed N, --reasoning-effort LEVEL
                       each left out of the request unless given
  --system-prompt FILE replaces the cases' system prompts
  --xml-template FILE  replaces the instructions of one dialect
  --strict             repairs nothing
  --no-constrain       sends no grammar in XML mode, even to a server that takes one
  --min-pass-rate R    exits with 1 below this rate, such as 0.9 or 90%
  --json               prints {"results": [...]} in place of the table
  --out FILE           also writes every trial, as CSV (.csv), JUnit (.xml) or else JSON
  -h, --help

Exit status: 0 done, 1 below the pass rate, 2 a bad option or file,
3 the endpoint failed before the suite could be judged, 130 interrupted.
`;

export type EvalOptions = NonNullable<ReturnType<typeof readEvalOptions>>;

/** Gives `undefined` when help was asked for. Throws an error that names the option. */
export function readEvalOptions(args: string[]) {
  const text = { type: "string" } as const;
  const flag = { type: "boolean" } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      endpoint: text,
      model: { ...text, multiple: true },
      protocol: { ...text, multiple: true },
      dialect: { ...text, multiple: true },
      api: text,
      answers: text,
      encoding: text,
      "key-env": text,
      repeats: text,
      concurrency: text,
      limit: text,
      temperature: text,
      "max-tokens": text,
      seed: text,
      "reasoning-effort": text,
      "system-prompt": text,
      "xml-template": text,
      strict: flag,
      "no-constrain": flag,
      "min-pass-rate": text,
      json: flag,
      out: text,
      help: { ...flag, short: "h" },
    },
  });
  if (values.help) return undefined;
  const [file] = positionals;
  const models = listOf(values.model);
  if (file === undefined || positionals.length > 1) throw new Error('Give one suite file, or "starter".');
  if (!values.endpoint) throw new Error("Give the endpoint's base URL with --endpoint.");
  if (models.length === 0) throw new Error("Give a model's id with --model.");
  const formats = formatsOf(values.protocol, values.dialect);
  if (values["xml-template"] && formats.filter(callsInText).length > 1)
    throw new Error(
      "--xml-template holds the instructions of one dialect. Give only that one with --dialect.",
    );

  const number = (
    name: "repeats" | "concurrency" | "limit" | "temperature" | "max-tokens" | "seed",
    min: number,
    max: number,
  ) => {
    const written = values[name];
    if (written === undefined) return undefined;
    const whole = name !== "temperature";
    const value = written.trim() ? Number(written) : NaN;
    if (value >= min && value <= max && (!whole || Number.isInteger(value))) return value;
    throw new Error(
      `--${name} takes a ${whole ? "whole " : ""}number from ${min} to ${max}, not "${written}".`,
    );
  };
  return {
    file,
    models,
    endpoint: values.endpoint,
    formats,
    api: oneOf("api", API_NAMES, values.api),
    answers: values.answers,
    encoding: readEncoding(values.encoding),
    keyVariable: values["key-env"],
    repeats: number("repeats", 1, 100) ?? 1,
    concurrency: number("concurrency", 1, 64) ?? 4,
    limit: number("limit", 1, 1e6),
    sampling: {
      temperature: number("temperature", 0, 2),
      maxTokens: number("max-tokens", 1, 1e6),
      seed: number("seed", 0, 2 ** 31),
      reasoningEffort: oneOf("reasoning-effort", REASONING_EFFORTS, values["reasoning-effort"]),
    },
    systemPromptFile: values["system-prompt"],
    xmlTemplateFile: values["xml-template"],
    strict: values.strict ?? false,
    constrainCalls: !values["no-constrain"],
    minPassRate: rateOf(values["min-pass-rate"]),
    json: values.json ?? false,
    out: values.out,
  };
}

function oneOf<Name extends string>(
  option: string,
  names: readonly Name[],
  given?: string,
): Name | undefined {
  const name = names.find((known) => known === given);
  if (name || given === undefined) return name;
  throw new Error(`--${option} takes one of ${names.join(", ")}, not "${given}".`);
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
