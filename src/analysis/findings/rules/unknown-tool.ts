import { partsOf } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import { calledKey, toolKey } from "../../../agent/tool.ts";
import { nearestTool, offeredTools, toolOf } from "../../offered-tools.ts";
import { writtenInput } from "../../turn-record.ts";
import { quotePhrase } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { EDIT_REPLY, OPEN_TOOLS, reword } from "../fixes.ts";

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
