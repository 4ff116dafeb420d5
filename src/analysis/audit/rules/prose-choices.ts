import { numberOf, objectOf, objectsIn } from "../../../agent/fields.ts";
import type { JsonSchema } from "../../../agent/json.ts";
import { say } from "../../../agent/say.ts";
import { type AuditRule, type Fault, pointAt, short } from "../rule.ts";
import { descriptionOf, type Parameter, type Text } from "../subject.ts";
import { around, EXAMPLE, phrase } from "../words.ts";

const QUOTED = String.raw`(?<!\w)['"\x60“‘「][\w\u4e00-\u9fff][^'"\x60“”‘’」\n]{0,30}['"\x60”’」]`;
const BARE = String.raw`(?!or\b|and\b)(?:\w[\w+-]{0,24}|(?:(?!或)[\u4e00-\u9fff]){1,6})`;
/** Such as " (the default)", or after a quoted value " for newest first". */
const GLOSS = String.raw`(?:\s?[(（][^()（）]{1,60}[)）])?`;
const VALUE = `(?:${QUOTED}(?: (?:for|to|means)(?: (?!or |and )[\\w-]{1,20}){1,5})?|${BARE})${GLOSS}`;
/** A list must match in one way only, or a near miss would take exponential time. */
const JOINT = String.raw`(?:,? (?:or|and) |\s?(?:[,，、/|]|或者|或(?!者))\s{0,20})`;
const END = String.raw`(?=\s?(?:[.。;；)）\]\n]|$|之一|[,，]\s?(?:default|默认)))`;
const LIST = `(?<list>${VALUE}(?:${JOINT}${VALUE}){1,40})`;

/** After these words, any list is the whole choice. */
const ANNOUNCED = [
  phrase`\b(?:one of(?: the following| these)?(?: \w{1,20}(?=:))?|(?:options|choices|values)(?: are| include)?|(?:valid|allowed|supported|accepted|available|possible)(?: \w{1,20})?(?: are|(?=:))):?\s{0,20}[\[({]?${LIST}`,
  phrase`(?:可选值?|取值(?:范围)?|可选项|枚举值?|仅支持)(?:是|为|有|包括|填)?[:：]?\s?${LIST}`,
  phrase`(?:one of|options|choices|values)[^:\n]{0,20}:(?<list>(?:\s{1,20}[-*] [^\n]{1,200}){2,20})`,
  phrase`\b(?:one of|options|choices|values):\s?(?<list>\w[\w -]{0,24}(?:,(?: or)? (?!or )\w[\w -]{0,24}){1,40})(?=\.|$)`,
];
/** These lists may also name kinds of value, as in "name or id". */
const IMPLIED = [
  phrase`(?:\b(?:either|(?:must|can|should|may) be|accepts|choose(?: from| between)?):? |(?:可以|只能|必须)[是为]|支持|[:：(（\[]\s{0,3}|^| - )${LIST}${END}`,
  phrase`(?=${QUOTED})${LIST}${END}`,
  phrase`(?<=^(?:sort|order|group) (?:\w{1,20} )?by |\bto use, )${LIST}${END}`,
  phrase`(?<list>\('[\w-]{1,20}'\)(?:[^()'.]{1,30}\('[\w-]{1,20}'\)){1,20})`,
  phrase`(?<list>(?:\b\d{1,2}\s?(?:=|for\b)\s?[a-z]{1,20}(?: [a-z]{1,20})?[,;]?\s{0,3}){2,20})`,
];
const KINDS =
  /^(?:names?|ids?|uuid|slug|e-?mail|urls?|uri|paths?|absolute|relative|number|address|code|username|phone|title|file|directory|folder|branch|tag|sha|hash|commit|city|state|country|zip|lat\w*|lon\w*|lng|[xy]|width|height|date|optional|required|string|inclusive|exclusive|yyyy|mm|dd|hh|owner|repo|keywords?|middle|plain|markdown)$|名称|路径|城市|可选|必填|文件|编号/i;
const GOES_ON =
  /\betc\b|\.\.\.|…|\b(?:or|and) (?:(?:any|an?|other) \w|more|so on)|(?<![中相高低])等(?![级于待])/i;
const NOT_VALUES =
  /\b(?:separated|contains?|match(?:es)?|prefix|starts? with|ends? with|wildcards?|operators?|syntax)\b[^:]*$/i;
const LONGEST_READ = 2000;
/** A lower maximum keeps a model to the choices as well as an enum does. */
const FEW_NUMBERS = 100;

export const proseChoices: AuditRule = () => (tool) => {
  const told = toldInDescription(tool.description);
  return tool.parameters.flatMap((parameter) => {
    if (!isOpen(parameter.schema)) return [];
    const own = descriptionOf(parameter);
    const line = told.get(parameter.name);
    const found = findChoices(own.text.slice(0, LONGEST_READ));
    if (found) return faultOf(parameter, own, found);
    const inLine = line && findChoices(line.text);
    return inLine
      ? faultOf(parameter, tool.description, { ...inLine, start: inLine.start + line.start })
      : [];
  });
};

/** What the tool's description says of each word, as in "unit: C or F" and "status must be one of…". */
function toldInDescription({ text }: Text): Map<string, { text: string; start: number }> {
  const pattern =
    /\b(\w{1,64})[`'"]?(?: parameter| argument)?(?: ?\(\w+\))?(?=[:：]| (?:must|can|should|may) be| is (?:one of|either))/g;
  const told = new Map<string, { text: string; start: number }>();
  for (const { 0: lead, 1: word = "", index } of text.matchAll(pattern)) {
    const start = index + lead.length;
    if (!told.has(word)) told.set(word, { start, text: text.slice(start, start + 300).split(/\n|\. /)[0]! });
  }
  return told;
}

/** Whether the schema takes any text or any whole number. */
function isOpen(schema: JsonSchema): boolean {
  const forms = [schema, objectOf(schema.items), ...objectsIn(schema.anyOf ?? schema.oneOf ?? schema.allOf)];
  const limits = ["enum", "const", "pattern", "format", "$ref"];
  const isLimited = (form: JsonSchema) =>
    limits.some((keyword) => keyword in form) ||
    "enum" in objectOf(form.items) ||
    (numberOf(form.maximum) ?? Infinity) < FEW_NUMBERS;
  const types = forms.flatMap(({ type }) => type ?? []);
  return (
    !forms.some(isLimited) && (types.length === 0 || types.includes("string") || schema.type === "integer")
  );
}

interface Choices {
  list: string;
  start: number;
  values: string[];
}

function findChoices(text: string): Choices | undefined {
  for (const pattern of [...ANNOUNCED, ...IMPLIED]) {
    if (text.search(pattern) < 0) continue;
    for (const match of text.matchAll(pattern)) {
      const list = match.groups!.list!;
      const { before, after } = around(match);
      if (EXAMPLE.test(before + match[0]) || GOES_ON.test(list.slice(-8) + after.slice(0, 12))) continue;
      const values = valuesOf(list);
      const isChoice = ANNOUNCED.includes(pattern)
        ? !/^ \w/.test(after) || /['"`]/.test(list)
        : namesValues(match, values);
      if (values.length > 1 && isChoice)
        return { list, start: match.index + match[0].lastIndexOf(list), values };
    }
  }
  return undefined;
}

function namesValues(match: RegExpExecArray, values: string[]): boolean {
  const { before } = around(match);
  const list = match.groups!.list!;
  if (/['"`“‘「]/.test(list)) return !NOT_VALUES.test(before) && !/\band\b/.test(list);
  // Two bare words with a comma are more often a pair than a choice, and a slash may be part of a unit.
  const isAlternative =
    /\bor\b|[|或=]|\bfor\b/.test(list) || values.length > 2 || /^\w{3,}\/\w{3,}$/.test(list);
  const isClause = match.index === 0 && /[，,]/.test(list) && /[\u4e00-\u9fff]/.test(list);
  return isAlternative && !isClause && !/\band\b|，/.test(list) && !values.some((value) => KINDS.test(value));
}

function valuesOf(list: string): string[] {
  const values =
    list.match(new RegExp(QUOTED, "g"))?.map((value) => value.slice(1, -1)) ??
    list.match(/(?<=\n\s*[-*] )[\w-]+|\b\d+(?=\s?(?:=|for\b))/g) ??
    list.replace(/[(（][^)）]*[)）]/g, "").split(/\bor\b|\band\b|或者?|[,，、/|]/);
  return [...new Set(values.map((value) => value.trim()).filter(Boolean))];
}

function faultOf({ name, schema }: Parameter, text: Text, { list, start, values }: Choices): Fault {
  const typed =
    schema.type === "integer" ? values.map((value) => (/^\d+$/.test(value) ? Number(value) : value)) : values;
  return {
    severity: "warning",
    message: say`The choices for ${short(name)} are given only in prose, so nothing keeps a model to them.`,
    remedy: say`List them in its schema: "enum": ${JSON.stringify(typed)}.`,
    at: pointAt(text, start, start + list.length),
  };
}
