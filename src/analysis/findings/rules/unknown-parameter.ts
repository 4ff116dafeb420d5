import { objectOf } from "../../../agent/fields.ts";
import { partsOf, type ToolCallPart } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import type { ToolDefinition } from "../../../agent/tool.ts";
import { nearestName } from "../../../protocols/mistakes.ts";
import { modelSchema, propertiesOf } from "../../../protocols/model-schema.ts";
import { mistakeOf, toolOf } from "../../offered-tools.ts";
import { writtenInput } from "../../turn-record.ts";
import { quoteParameter } from "../evidence.ts";
import type { Observation, Rule } from "../finding.ts";
import { EDIT_REPLY, reword } from "../fixes.ts";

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
