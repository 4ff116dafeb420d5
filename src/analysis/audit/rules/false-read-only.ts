import { say } from "../../../agent/say.ts";
import type { Place } from "../finding.ts";
import { type AuditRule, findMatch, pointAt } from "../rule.ts";
import type { Subject } from "../subject.ts";
import { around, phrase, wordsOf } from "../words.ts";

const SURE =
  "delete|del|destroy|erase|wipe|purge|overwrite|kill|terminate|uninstall|revoke|shred|unlink|rm|rmdir|删除|销毁|抹除|清空";
/** These are also said of a tool that only tidies the text that it returns. */
const LIKELY = "remove|drop|clear|truncate|reset|prune|discard|flush|cancel|移除|清除";
const VERB = `(?:${SURE}|${LIKELY})`;

const IS_VERB = new RegExp(`^${VERB}(?:all)?$`);
const IS_LIKELY = new RegExp(LIKELY, "i");
const ONLY_TEXT =
  /duplicate|white.?space|html|markup|stop.?words|punctuation|characters|accents|formatting|boilerplate|outliers|\b(?:output|(?:the|from|long) (?:results?|response)|(?:string|text)(?! files?\b)|ads|off|down|quer(?:y|ies))\b|重复|空格|结果|文本/i;
const READS =
  /^(?:get|list|read|search|find|show|view|check|count|describe|preview|plan|simulate|estimate|calculate|explain|validate|can|is|has|fetch|query|dry|status|history|log|logs|policy|rate|impact|candidates)$/;
const TELLS = /^\s*(?:get|list|show|tell|return|check|read|calculate|estimate)s?\b/i;
const UNDONE =
  /\b(?:not|never|no|nothing|without|would|dry.?run|preview|simulates?|whether|how|which|what|who|that(?= $))\b|n['’]t\b|[不无未没]|预览|是否/i;
const NAMES_ANOTHER = /\b(?:use|call) [`'"]?[a-z]+[_-]\w|(?:使用|调用|请用) ?[`a-z]/i;

const ADVERB = String.raw`(?:(?:also|then|\w{1,20}ly) ){0,2}`;
const DESTROYS = [
  // As the sentence's own verb.
  phrase`(?<=^\s{0,20}|[.!:;\n]\s{0,20}|\b(?:it|tool|this|will|(?:use (?:this|it)|tool|used|you) to) )${ADVERB}${VERB}s?(?= [\w"'\x60])(?! (?:is|are|and (?:\w+ )?(?:are|events))\b)`,
  // As a further one, which the third person or an object shows to be a verb.
  phrase`(?<=(?:\band|\bor|\bthen|,) )${ADVERB}(?:${VERB}s(?= (?!in |of |on |for |from |to |are )\w)|(?:${VERB}|deleting|removing|erasing)(?= (?:it|them|the|an?|all|any|every|each|its|their)\b))`,
  phrase`\b(?:permanently|irreversibly) ${VERB}s?\b|\bby (?:deleting|erasing|wiping|purging|removing)\b`,
  phrase`\b(?:will be|the originals? (?:is|are)) (?:deleted|removed|erased|overwritten)\b(?! (?:after|in|on|by|when|if)\b)`,
  phrase`\b(?:is|are|will be) (?:(?:permanently|irreversibly|then) (?:deleted|removed|erased|destroyed)\b(?! after \d)|(?:deleted|removed|erased) (?:after|once) (?:being |it is |they are )?read)`,
  phrase`(?<=^|[。；，：\n]|并|并且|然后|后|会|将|用于|永久|彻底|批量|或)(?:删除|销毁|抹除|清空|清除|移除)(?!的|记录列表|时间|状态|历史)`,
  phrase`(?<=^(?:从|根据|按|把|将)[^。，]{1,20})(?:删除|清空|移除)(?!的|时间|状态)`,
];

export const falseReadOnly: AuditRule = () => (tool) => {
  const at = tool.definition.readOnly ? (inName(tool) ?? inDescription(tool)) : undefined;
  return (
    at && {
      severity: "error",
      message: say`The tool is hinted as read-only, but says that it destroys something. Clients may run it without asking.`,
      remedy: say`Set readOnlyHint to false and destructiveHint to true.`,
      at,
    }
  );
};

function inName({ name, description }: Subject): Place | undefined {
  const words = wordsOf(name);
  const verb = words.find((word) => IS_VERB.test(word));
  if (!verb) return undefined;
  // "get_and_delete" does both, but "get_delete_status" only reads.
  const isSecondVerb = /^(?:and|then|or)$/.test(words[words.indexOf(verb) - 1] ?? "");
  if (!isSecondVerb && words.some((word) => READS.test(word) && !isObjectOf(verb, word, words)))
    return undefined;
  const isHarmless = TELLS.test(description.text) || ONLY_TEXT.test(`${words.join(" ")} ${description.text}`);
  if (IS_LIKELY.test(verb) && isHarmless) return undefined;
  const start = name.toLowerCase().indexOf(verb);
  return pointAt({ path: "name", text: name }, start, start + verb.length);
}

/** In "clear_history", the history is what goes. */
function isObjectOf(verb: string, word: string, words: string[]): boolean {
  return (
    words.indexOf(word) > words.indexOf(verb) &&
    !/^(?:preview|dry|rate|impact|candidates|check|status)$/.test(word)
  );
}

function inDescription({ description }: Subject): Place | undefined {
  for (const pattern of DESTROYS) {
    const place = findMatch([description], pattern, (match) => {
      const { before, after } = around(match);
      const isAboutAnother = NAMES_ANOTHER.test(before + after);
      const isUndone = UNDONE.test(before) || /^ (?:nothing|no)\b/i.test(after);
      return !isAboutAnother && !isUndone && !(IS_LIKELY.test(match[0]) && ONLY_TEXT.test(before + after));
    });
    if (place) return place;
  }
  return undefined;
}
