import { parseArgs } from "node:util";
import { withoutUndefined } from "../../agent/json.ts";
import { API_NAMES } from "../../apis/index.ts";
import { capsOf, expensesOfImprove } from "../../evals/experiments/improve/costs.ts";
import {
  describeImprovement,
  type Improvement,
  improveWording,
} from "../../evals/experiments/improve/improve-wording.ts";
import { writeChanges } from "../../evals/wording-changes.ts";
import { DIALECT_NAMES, formatOf, FUNCTION_CALLING, PROTOCOL_NAMES } from "../../protocols/catalogue.ts";
import { protocolFor } from "../../protocols/index.ts";
import { onlyFile } from "../command.ts";
import {
  ENDPOINT_HELP,
  ENDPOINT_OPTIONS,
  oneOf,
  openEndpoint,
  readEndpointOptions,
  TEXT,
} from "../endpoint-options.ts";
import { loadSuite } from "../load-suite.ts";
import { SERVER_HELP, SERVER_OPTIONS } from "../open-server.ts";
import { readEncoding } from "../read-file.ts";
import {
  type Experiment,
  EXPERIMENT_HELP,
  EXPERIMENT_OPTIONS,
  readCap,
  readPrices,
  required,
  runExperiment,
} from "./experiment-command.ts";

const HELP = `Usage: wireloupe improve FILE --endpoint URL --model ID [options]

Has a model rewrite the descriptions behind a suite's failures, tries them on half of the cases, and judges the best
once on the other half. It prints a diff and changes nothing. No tool is executed.
To show a gain, at least six held-out cases have to fail now. That takes about twelve failing cases in all.

  --model ID           the model under test
${ENDPOINT_HELP}
${SERVER_HELP}
  --answers FILE       BFCL's answers
  --protocol NAME      ${PROTOCOL_NAMES.join(" or ")} (default: ${FUNCTION_CALLING})
  --dialect NAME       XML mode's: ${DIALECT_NAMES.join(", ")}
  --writer ID          the model that writes descriptions (default: the one under test)
  --writer-endpoint URL, --writer-api API, --writer-key-env NAME, --writer-prices IN,OUT
                       for a writer elsewhere, which has its own key (default: WIRELOUPE_WRITER_API_KEY)
  --max-requests N     the cap (default: enough for six candidates)
  --json               prints the result, with every proposal, as JSON
${EXPERIMENT_HELP}`;

const OPTIONS = {
  ...ENDPOINT_OPTIONS,
  ...EXPERIMENT_OPTIONS,
  ...SERVER_OPTIONS,
  answers: TEXT,
  protocol: TEXT,
  dialect: TEXT,
  writer: TEXT,
  "writer-endpoint": TEXT,
  "writer-api": TEXT,
  "writer-key-env": TEXT,
  "writer-prices": TEXT,
};

export function improveCommand(args: string[]): Promise<number> {
  return runExperiment("improve", () => prepare(args));
}

async function prepare(args: string[]): Promise<Experiment | string> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return HELP;
  const file = onlyFile(positionals);
  const address = readEndpointOptions(values);
  const modelId = required("model", values.model, "a model's id");
  const writerId = values.writer ?? modelId;
  const format = formatOf({
    protocol: oneOf("protocol", PROTOCOL_NAMES, values.protocol) ?? FUNCTION_CALLING,
    dialect: oneOf("dialect", DIALECT_NAMES, values.dialect),
  });
  const writerAddress = {
    baseUrl: values["writer-endpoint"] ?? address.baseUrl,
    api: oneOf("writer-api", API_NAMES, values["writer-api"]),
    keyVariable: values["writer-key-env"],
  };
  const isElsewhere = writerAddress.baseUrl !== address.baseUrl;
  const prices = readPrices("prices", values.prices);
  const writerPrices =
    readPrices("writer-prices", values["writer-prices"]) ??
    (isElsewhere || writerId !== modelId ? undefined : prices);
  const givenCap = readCap(values["max-requests"]);

  const suite = await loadSuite({
    file,
    answers: values.answers,
    encoding: readEncoding(values.encoding),
    server: values,
  });
  const plan = { suite, variant: { ...format, sampling: address.sampling } };
  const cap = givenCap ?? capsOf(plan).usual;
  const expenses = expensesOfImprove(plan, cap);
  const endpoint = await openEndpoint(address, modelId);
  const writerEndpoint = await openEndpoint(
    isElsewhere ? writerAddress : { ...address, ...withoutUndefined(writerAddress) },
    writerId,
    isElsewhere ? "WIRELOUPE_WRITER_API_KEY" : undefined,
  );
  const [tested, writer] = [endpoint.modelOf(modelId), writerEndpoint.modelOf(writerId)];
  return {
    cap,
    expenses,
    isDryRun: values["dry-run"],
    isJson: values.json,
    pricesOf: ({ isForWriter }) => (isForWriter ? writerPrices : prices),
    endpointOf: ({ isForWriter }) => (isForWriter ? writerEndpoint : endpoint),
    ready: ({ variant, isForWriter }) => ({
      variant,
      protocol: protocolFor(variant),
      model: isForWriter ? writer : tested,
    }),
    async run(ledger) {
      const improvement = await improveWording(plan, ledger);
      return { lines: linesOf(improvement), json: improvement };
    },
  };
}

function linesOf(improvement: Improvement): string[] {
  const { tuning, judged, proposals } = improvement;
  const tried = proposals.filter(({ passed }) => passed !== undefined).length;
  const lines = [
    describeImprovement(improvement),
    `Descriptions proposed: ${proposals.length}, of which ${tried} were tried.`,
    `Tuning cases passed: ${tuning.before.hits} of ${tuning.before.total} before, ${tuning.after.hits} after.`,
  ];
  if (!judged) return lines;
  return [
    ...lines,
    judged.verdict.sentence,
    ...judged.worse.map(({ id, question }) => `Worse: ${id}: ${question}`),
    `Tokens in each request: ${judged.addedTokens < 0 ? "" : "+"}${judged.addedTokens}`,
    "",
    ...writeChanges(judged.changes).split("\n"),
    "",
  ];
}
