import { partsOf, textOf } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import { toolKey } from "../../../agent/tool.ts";
import { isFromUser, type TurnRecord } from "../../turn-record.ts";
import { quote, type Evidence } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { rerun } from "../fixes.ts";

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
      fixes: [
        hidden
          ? rerun(say`Retry in Act mode`, { mode: "act" })
          : rerun(say`Switch it on and retry`, { tools: { [toolKey(tool)]: { enabled: true } } }),
      ],
    };
  });

function findMention({ history, message }: TurnRecord, name: string): Evidence | undefined {
  const asked = history.at(-1);
  const texts: [Evidence["source"], string][] = [
    ["request", asked && isFromUser(asked) ? textOf(asked) : ""],
    ["reply", message.turn?.rawText ?? textOf(message)],
    ...partsOf(message, "reasoning").map(({ text }): ["reasoning", string] => ["reasoning", text]),
  ];
  const escaped = name.replace(/[^\w]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
  // A name such as "fetch" is also a word, so it counts only when it is set off as a name.
  const pattern = /^[a-z]+$/i.test(name)
    ? new RegExp(`(?<=[\`<"])${escaped}(?=[\`>"])|\\b${escaped}(?= tool\\b| ?工具)`)
    : new RegExp(`(?<![\\w-])${escaped}(?![\\w-])`);
  for (const [source, text] of texts) {
    const at = text.search(pattern);
    if (at >= 0) return quote(source, text, at, at + name.length);
  }
  return undefined;
}
