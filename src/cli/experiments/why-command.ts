import { parseArgs } from "node:util";
import { clip } from "../../agent/clip.ts";
import { withoutUndefined } from "../../agent/json.ts";
import { isFromUser, textOf } from "../../agent/message.ts";
import { toolKey } from "../../agent/tool.ts";
import {
  expectedTool,
  expensesOfWhy,
  explainMiss,
  missOf,
  WHY_CAP,
} from "../../evals/experiments/why/explain-miss.ts";
import { describeControl, describeSearch, type Explanation } from "../../evals/experiments/why/sentences.ts";
import { importBlob } from "../../formats/import-file.ts";
import { importText } from "../../formats/import-text.ts";
import { turnRequest } from "../../formats/turn-request.ts";
import { isSameFormat, otherFormat } from "../../protocols/catalogue.ts";
import { protocolFor } from "../../protocols/index.ts";
import { onlyFile } from "../command.ts";
import {
  ENDPOINT_HELP,
  ENDPOINT_OPTIONS,
  openEndpoint,
  readEndpointOptions,
  TEXT,
} from "../endpoint-options.ts";
import { readEncoding, readNamedFile } from "../read-file.ts";
import { tell } from "../terminal.ts";
import {
  type Experiment,
  EXPERIMENT_HELP,
  EXPERIMENT_OPTIONS,
  readCap,
  readPrices,
  required,
  runExperiment,
} from "./experiment-command.ts";

const QUOTED_LENGTH = 80;

const HELP = `Usage: wireloupe why FILE --expect TOOL --endpoint URL --model ID [options]

Finds out why the last turn of FILE did not call TOOL, by sending it again with pieces left out.
FILE is anything that the page imports. For an earlier turn, choose "Fork from here" in the page and export that.
No tool is executed. The turn's sampling holds unless an option replaces it.

  --expect TOOL        the tool that should have been called
  --model ID           the model to ask
${ENDPOINT_HELP}
  --max-requests N     the cap (default: ${WHY_CAP})
  --json               prints {"causes": [{"kind", "text"}], "requests": N}
${EXPERIMENT_HELP}`;

export function whyCommand(args: string[]): Promise<number> {
  return runExperiment("why", () => prepare(args));
}

async function prepare(args: string[]): Promise<Experiment | string> {
  const options = { ...ENDPOINT_OPTIONS, ...EXPERIMENT_OPTIONS, expect: TEXT };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (values.help) return HELP;
  const file = onlyFile(positionals);
  const expected = required("expect", values.expect, "the tool that should have been called");
  const address = readEndpointOptions(values);
  const modelId = required("model", values.model, "a model's id");
  const [cap, prices] = [readCap(values["max-requests"]) ?? WHY_CAP, readPrices("prices", values.prices)];

  const turn = await readLastTurn(file, readEncoding(values.encoding));
  const settings = {
    ...turn.settings,
    sampling: { ...turn.settings.sampling, ...withoutUndefined(address.sampling) },
  };
  const miss = missOf({ ...turn, settings }, { expected, otherFormat: otherFormat(settings) });
  const expenses = expensesOfWhy(miss, cap);
  const endpoint = await openEndpoint(address, modelId);
  const [asRecorded, asOurs] = [endpoint.variationModel(modelId, turn), endpoint.modelOf(modelId)];
  return {
    cap,
    expenses,
    isDryRun: values["dry-run"],
    isJson: values.json,
    pricesOf: () => prices,
    endpointOf: () => endpoint,
    ready: ({ variant }) => ({
      variant,
      protocol: protocolFor(variant),
      model: asOurs,
      ...(isSameFormat(variant, settings) && asRecorded),
    }),
    async run(ledger) {
      const asked = turn.history.findLast(isFromUser);
      if (asked)
        tell(`This is about the last turn, after "${clip(endpoint.mask(textOf(asked)), QUOTED_LENGTH)}".`);
      const explanation = await explainMiss(miss, ledger);
      const lines = linesOf(explanation, toolKey(expectedTool(miss)));
      if (values.json) for (const line of lines) tell(endpoint.mask(line));
      const causes = explanation.findings
        .flatMap((finding) => finding.causes)
        .map(({ kind, text }) => [`${kind} ${text}`, { kind, text }] as const);
      return { lines, json: { causes: [...new Map(causes).values()] } };
    },
  };
}

function readLastTurn(path: string, encoding: string | undefined) {
  return readNamedFile(path, async (bytes) => {
    const all = encoding ? importText(bytes, encoding) : await importBlob(new Blob([bytes]));
    // An agent also asks for titles and summaries, each in a conversation of its own and with no tools.
    const data = all.findLast(({ setups }) => setups.some(({ tools }) => tools.length > 0)) ?? all[0];
    if (all.length > 1)
      tell(`The file has ${all.length} conversations. This is about "${data.conversation.title}".`);
    return turnRequest(data);
  });
}

function linesOf(explanation: Explanation, tool: string): string[] {
  return describeSearch(explanation, tool).map((sentence, at) => {
    const finding = explanation.findings[at];
    return [sentence, finding && describeControl(finding)].filter(Boolean).join(" ");
  });
}
