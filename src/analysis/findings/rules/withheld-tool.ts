import { partsOf } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import { findMention, quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { offer } from "../fixes.ts";

/** Most setups withhold something, so only a tool that the user or the model asked for counts. */
export const withheldTool: Rule = (turn) =>
  (turn.setup?.withheld ?? []).flatMap((tool) => {
    const namesake = turn.setup?.tools.some(({ name }) => name === tool.name);
    const called = partsOf(turn.message, "tool-call").some(
      (call) => call.toolName === tool.name && (!namesake || call.server === tool.server),
    );
    const evidence = called ? quote("call", tool.name) : !namesake && findMention(turn, tool.name);
    if (!evidence) return [];
    const hidden = tool.reason === "plan-mode";
    return {
      severity: called ? "error" : "warning",
      title: hidden ? say`Plan mode hid ${tool.name}` : say`The tool ${tool.name} was switched off`,
      explanation: hidden
        ? say`Plan mode offers only read-only tools, so this one was not in the request.`
        : say`It was asked for, but it was not in the request.`,
      evidence,
      fixes: [offer(tool)],
    };
  });
