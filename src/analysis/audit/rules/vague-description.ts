import { say } from "../../../agent/say.ts";
import { type AuditRule, pointAt } from "../rule.ts";
import { meaningsOf } from "../words.ts";

const PLACEHOLDER =
  /^\P{L}*(?:(?:todo|tbd|fixme)\b(?=\P{L}*$|:)|lorem ipsum|(?:n\/?a|none|null|undefined|x{3,}|wip|test|placeholder|(?:no |tool |(?:add|insert|your) (?:a )?)?desc(?:ription)?(?: (?:provided|available|(?:goes )?here))?|待补充|待定|暂无(?:描述)?|无|描述|测试)\P{L}*$)/iu;
const EMPTY_WORDS = new Set(
  meaningsOf("do does call run execute perform handle helper operation stuff thing something"),
);
const LONGEST_VAGUE = 300;

export const vagueDescription: AuditRule = () => (tool) => {
  const text = tool.description.text.trim();
  if (!text || text.length > LONGEST_VAGUE) return undefined;
  const named = new Set(meaningsOf(tool.name));
  const addsNothing = meaningsOf(text).every((word) => named.has(word) || EMPTY_WORDS.has(word));
  if (!addsNothing && !PLACEHOLDER.test(text)) return undefined;
  return {
    severity: "warning",
    message: say`The description says no more than the name.`,
    remedy: say`Say what it does, when to use it and what it returns.`,
    at: pointAt(tool.description),
  };
};
