import { objectOf } from "../../../agent/fields.ts";
import { sortedJson } from "../../../agent/json.ts";
import { type MistakeKind, partsOf, type ToolCallPart } from "../../../agent/message.ts";
import { outputText } from "../../../agent/model-text.ts";
import { say } from "../../../agent/say.ts";
import { calledKey, type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import { nearestName } from "../../../protocols/mistakes.ts";
import { modelSchema, propertiesOf } from "../../../protocols/model-schema.ts";
import { mistakeOf, nearestTool, offeredTools, toolOf } from "../../offered-tools.ts";
import { currentRun, resultOf, resultsAfter, writtenInput } from "../../turn-record.ts";
import { quote, quoteParameter, quotePhrase } from "../evidence.ts";
import type { Observation, Rule } from "../finding.ts";
import { BE_LENIENT, EDIT_REPLY, editResult, OPEN_TOOLS, rerun, reword, USE_NATIVE } from "../fixes.ts";

// Rules about the calls that a turn made.

export const unknownTool: Rule = (turn) => {
  const tools = offeredTools(turn);
  // A capture's list of tools is certain only where its request had one.
  const listed = Boolean(turn.sent?.tools.length);
  return partsOf(turn.message, "tool-call").flatMap((call) => {
    const name = call.toolName;
    const unknown = call.mistake ? call.mistake.kind === "unknown-tool" : listed && !toolOf(turn, call);
    const namesake = tools.find((tool) => tool.name === name);
    const withheld = !namesake && turn.setup?.withheld?.some((tool) => tool.name === name);
    if (!unknown || withheld) return [];
    const nearest = namesake ?? nearestTool(tools, name);
    const written = turn.message.turn?.rawText ?? `${name} ${writtenInput(call)}`;
    return {
      severity: "error",
      title: say`The model called an unknown tool, ${calledKey(call)}`,
      explanation: nearest
        ? say`The nearest name on offer is ${toolKey(nearest)}.`
        : say`No tool on offer has a name like it. The prompt or the history may speak of a tool that is not there.`,
      evidence: quotePhrase("call", written, name),
      fixes: [EDIT_REPLY, nearest ? reword(nearest) : OPEN_TOOLS],
    };
  });
};

const MOST_REPORTED = 3;

/** Most schemas let an unknown parameter through, and the tool then ignores it without a word. */
export const unknownParameter: Rule = (turn) =>
  partsOf(turn.message, "tool-call").flatMap((call) => {
    const tool = toolOf(turn, call);
    if (!tool) return [];
    const mistake = mistakeOf(turn, call);
    const { strangers, unused } = compareParameters(tool, call);
    const refused = mistake?.kind === "unknown-parameter" && mistake.parameter ? [mistake.parameter] : [];
    return [...new Set([...strangers, ...refused])].slice(0, MOST_REPORTED).map((name): Observation => {
      const onlyGap = strangers.length === 1 && unused.length === 1 ? unused[0] : undefined;
      const nearest = nearestName(name, unused) ?? onlyGap;
      return {
        severity: mistake ? "error" : "warning",
        title: say`The tool ${tool.name} has no parameter ${name}`,
        explanation: nearest
          ? say`The nearest name in its schema is ${nearest}.`
          : say`Its schema names nothing like it, so the model made it up.`,
        evidence: quoteParameter(writtenInput(call), name),
        fixes: [EDIT_REPLY, reword(tool)],
      };
    });
  });

function compareParameters(
  tool: ToolDefinition,
  { input }: ToolCallPart,
): { strangers: string[]; unused: string[] } {
  const schema = modelSchema(tool.inputSchema);
  const known = [...propertiesOf(schema).keys()];
  const given = Object.keys(objectOf(input));
  const open =
    known.length === 0 ||
    ["additionalProperties", "patternProperties", "anyOf", "oneOf", "allOf"].some(
      (key) => tool.inputSchema[key],
    );
  return {
    strangers: open ? [] : given.filter((name) => !known.includes(name)),
    unused: known.filter((name) => !given.includes(name)),
  };
}

/** Unknown tools and parameters have rules of their own. */
const MISTAKE_TITLES: Partial<Record<MistakeKind, (tool: string, parameter: string) => string>> = {
  "missing-parameter": (tool, parameter) => say`The call of ${tool} lacks the argument ${parameter}`,
  "wrong-type": (tool, parameter) => say`The call of ${tool} has the wrong type for ${parameter}`,
  "invalid-value": (tool, parameter) => say`The call of ${tool} has a value that ${parameter} does not allow`,
  "unreadable-arguments": (tool) => say`The arguments of ${tool} could not be read`,
  "other-dialect": (tool) => say`The call of ${tool} was in another dialect`,
  "cut-off": (tool) => say`The reply ended in the middle of the call of ${tool}`,
};

const FORGIVABLE: MistakeKind[] = ["wrong-type", "unreadable-arguments", "other-dialect"];

export const badArguments: Rule = (turn) =>
  partsOf(turn.message, "tool-call").flatMap((call) => {
    const mistake = mistakeOf(turn, call);
    const title = mistake && MISTAKE_TITLES[mistake.kind];
    // After a limit, a stop or a failure, the broken call is not the model's doing.
    const interrupted = mistake?.kind === "cut-off" && turn.message.turn?.finishReason !== "stop";
    if (!title || interrupted) return [];
    const tool = toolOf(turn, call);
    const inForm = mistake.kind === "other-dialect" || mistake.kind === "cut-off";
    const written = (inForm && turn.message.turn?.rawText) || `${call.toolName} ${writtenInput(call)}`;
    return {
      severity: "error",
      title: title(call.toolName, mistake.parameter ?? "arguments"),
      explanation: call.mistake
        ? say`In place of a result, the model was told: ${mistake.message}`
        : say`It does not fit the tool's schema. Our own check would say: ${mistake.message}`,
      evidence: quoteParameter(written, mistake.kind === "missing-parameter" ? undefined : mistake.parameter),
      fixes: [
        ...(turn.setup?.settings.strict && FORGIVABLE.includes(mistake.kind) ? [BE_LENIENT] : []),
        EDIT_REPLY,
        ...(tool && !inForm ? [reword(tool)] : []),
      ],
    };
  });

export const repairedCall: Rule = ({ message }) =>
  partsOf(message, "tool-call").flatMap((call) =>
    (call.repairs ?? []).map((repair) => {
      const inArguments = repair.kind === "json-syntax" || repair.kind === "coerced-value";
      const written = (!inArguments && message.turn?.rawText) || writtenInput(call);
      const dialect = repair.kind === "other-dialect";
      return {
        severity: "warning",
        title: dialect
          ? say`The call of ${call.toolName} was in another dialect`
          : say`The call of ${call.toolName} had to be repaired`,
        explanation: repair.message,
        evidence: quote(inArguments ? "call" : "reply", written),
        fixes: [
          ...(dialect && message.turn?.protocol === "xml" ? [USE_NATIVE] : []),
          rerun(say`Retry in strict mode`, { strict: true }),
        ],
      };
    }),
  );

/** Calling again after something else happened is normal, unless the result is the same once more. */
export const repeatedCall: Rule = ({ history, message, results }) => {
  const run = currentRun(history);
  const made = run.flatMap((earlier, at) =>
    partsOf(earlier, "tool-call").map((call) => ({ call, result: resultOf(resultsAfter(run, at), call) })),
  );
  const found = new Map<string, Observation>();
  for (const call of partsOf(message, "tool-call")) {
    const result = resultOf(results, call);
    const key = identity(call);
    const twins = made.filter(
      (other) => other.call.toolName === call.toolName && identity(other.call) === key,
    );
    const last = twins.at(-1);
    const sameResult = result && last?.result && outputText(last.result.output) === outputText(result.output);
    if (last && (last === made.at(-1) || sameResult)) {
      found.set(key, {
        severity: "warning",
        title: say`The same call of ${call.toolName} was made ${twins.length + 1} times`,
        explanation: say`A model repeats a call when it cannot find its answer in the result, or cannot tell that the call worked.`,
        evidence: quote("call", `${call.toolName} ${writtenInput(call)}`),
        fixes: [
          ...(result ? [editResult(call.toolCallId)] : []),
          reword({ name: call.toolName, server: call.server }),
        ],
      });
    }
    made.push({ call, result });
  }
  return [...found.values()];
};

function identity({ server, toolName, input }: ToolCallPart): string {
  return sortedJson([server, toolName, input]);
}
