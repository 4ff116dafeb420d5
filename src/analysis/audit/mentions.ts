import type { Text } from "./subject.ts";
import { around, EXAMPLE, wordsOf } from "./words.ts";

/** A name that a text gives as a tool's or a parameter's. */
export interface Mention {
  kind: "tool" | "parameter";
  name: string;
  start: number;
}

/** A word or an identifier that is no part of a path, an address or a command's flag. */
export const NAME = /(?<![\w./@$-])[A-Za-z]\w{0,63}(?:[.-]\w{1,64}){0,4}(?![\w/@])/g;

const OPENING = /[`'"“‘「]$/;
const CLOSING = /^(?:\(\))?[`'"”’」]/;
const COMPOUND = /^[a-z][a-z\d]*(?:_[a-z\d]+)+$|^[a-z]{2,}(?:[A-Z][a-z\d]+)+$/;
const TOOL_VERBS = new Set(
  `get list search find read write create add update edit set delete remove fetch send run query check open close
  start stop cancel lookup resolve upload download describe validate archive export import summarize
  generate analyze convert move submit`.split(/\s+/),
);
/** They stand where a name would, and are none. */
const NO_NAMES = new Set(
  `true false null none undefined snake_case camelCase ctx self kwargs args this that it same other optional required
  first second last next previous following above right correct appropriate corresponding relevant given only`.split(
    /\s+/,
  ),
);
/** Enough to hold any cue. */
const REACH = 40;

const CUES = {
  toolBefore: /\b(?:call|calling|invoke|invoking|tool)(?: the)? $|(?:调用|工具) ?$/i,
  toolAfter: /^ tool\b|^ ?工具/,
  used: /\b(?:use|try|prefer|run|see)(?: the)? $|(?:使用|改用|请用) ?$/i,
  inItsPlace: /^ (?:instead|first|afterwards)\b/,
  /** Enough for a name that is shaped like a tool's. */
  nearTool:
    /\b(?:use|using|try|prefer|run|running|see|see also:?|via|from|by|with|after|before|unlike|than|instead of|then|to|in|of|or|and)(?: the)? $|(?:用|通过|参见|来自|由|先) ?$/i,
  notATool:
    /^ (?:api|endpoint|method|function|field|column|table|event|permission|scope|command|library|package|property|key|status|header|mode)s?\b/i,
  parameterBefore: /\b(?:parameter|argument|param) $|参数 ?$/i,
  parameterAfter: /^ (?:parameter|argument|param|arg|option|flag)\b(?!s)|^ ?参数/,
  passed:
    /\b(?:set|setting|pass|passing|provide|specify|supply|omit|adjust|increase|enable)(?: the| an?)? $|(?:设置|传入|指定|提供|将|把) ?$/i,
  passedWith: /\b(?:use|using|with|via)(?: the| an?)? $/i,
  taken:
    /\b(?:takes|accepts|requires)(?: an?| the)?(?: optional)? $|\b(?:pass|give|put|provide) the \w+ (?:in|as) $/i,
  switched: /^ ?= ?(?:true|false|\d)|^ to (?:true|false)\b/i,
  tested: /^ is (?:true|false|set|given|provided|omitted|required|optional)\b|^ ?为 ?(?:true|false)/i,
};

/** `prefixes` are the first words of the list's tools, which mark other names as tools' too. */
export function* mentionsIn(
  { path, text }: Text,
  prefixes: ReadonlySet<string | undefined>,
): Generator<Mention> {
  const isOwn = path === "description";
  if (isOwn) yield* documented(text);
  for (const match of text.matchAll(NAME)) {
    const { 0: name, index: start } = match;
    if (NO_NAMES.has(name) || NO_NAMES.has(name.toLowerCase())) continue;
    const end = start + name.length;
    const [lead, tail] = [text.slice(Math.max(0, start - REACH), start), text.slice(end, end + REACH)];
    const isQuoted = OPENING.test(lead.slice(-1)) && CLOSING.test(tail);
    // Most words end here.
    if (!isQuoted && !/[_A-Z-]/.test(name.slice(1)) && !/^ ?(?:=|to [tf]|param|arg|参数)/.test(tail))
      continue;
    const before = lead.replace(OPENING, "").replace(/\s+/g, " ");
    const after = tail.replace(CLOSING, "").replace(/^\(\)/, "").replace(/\s+/g, " ");
    const kind = kindOf({ name, before, after, mark: isQuoted ? lead.at(-1) : undefined, isOwn }, prefixes);
    if (kind && !EXAMPLE.test(around(match).before)) yield { kind, name, start };
  }
}

interface Candidate {
  name: string;
  before: string;
  after: string;
  /** The quotation mark before it, if it is quoted. */
  mark?: string;
  /** It is in the tool's own description. In a parameter's, most names are values. */
  isOwn: boolean;
}

function kindOf(
  { name, before, after, mark, isOwn }: Candidate,
  prefixes: ReadonlySet<string | undefined>,
): Mention["kind"] | undefined {
  const isCompound = COMPOUND.test(name);
  const isCode = mark !== undefined || isCompound;
  const isPassed = CUES.passed.test(before) || CUES.passedWith.test(before);
  if (
    CUES.parameterAfter.test(after) &&
    (isCode || (isOwn && (isPassed || /^ ?参数/.test(after) || /(?:^|\. )The $/.test(before))))
  )
    return /^[A-Z]+$/.test(name) ? undefined : "parameter";
  if (isCode && CUES.parameterBefore.test(before)) return "parameter";
  if (isOwn && isPassed && CUES.switched.test(after)) return "parameter";
  if (CUES.notATool.test(after)) return undefined;

  const [first = "", second] = wordsOf(name);
  const isLedLikeTool = second !== undefined && (TOOL_VERBS.has(first) || prefixes.has(first));
  // A hyphen also joins ordinary words, as in "read-only".
  const isHyphened =
    name.includes("-") &&
    isLedLikeTool &&
    !/-(?:only|write|based|ups?|ins?|ons?|like|style|\w+ed)$/.test(name);
  if (isCode || isHyphened) {
    if (CUES.toolAfter.test(after) || CUES.toolBefore.test(before)) return "tool";
    if (CUES.used.test(before) && CUES.inItsPlace.test(after) && (isOwn || isLedLikeTool)) return "tool";
  }
  const isField = /_(?:at|id|ids|time|date|count|type|only)$/.test(name) && !/^(?:get|list)_/.test(name);
  if (isLedLikeTool && !isField && (isOwn || !mark || /(?:from|by|via) $/.test(before))) {
    if (isCode && CUES.nearTool.test(before) && !/\breturns?\b/i.test(before)) return "tool";
    if (isHyphened && CUES.used.test(before)) return "tool";
  }
  if (!isOwn || !isCode) return undefined;
  if (
    CUES.passed.test(before) &&
    (isCompound || !/\b(?:pass|passing) $/i.test(before) || /^(?: to|:| ?=)/.test(after))
  )
    return "parameter";
  if ((isCompound || mark === "`") && CUES.used.test(before) && /^ (?:to|for|when|if)\b/.test(after))
    return "parameter";
  if (CUES.taken.test(before) && (isCompound || mark === "`")) return "parameter";
  // These are more often fields of the result.
  return CUES.tested.test(after) && !/^(?:has|next|more|truncated|success|ok|error|is_?error)/i.test(name)
    ? "parameter"
    : undefined;
}

/** The parameters that a docstring lists, which many servers send as the description. */
function* documented(text: string): Generator<Mention> {
  let indent: number | undefined;
  let isInList = false;
  for (const { 0: line, index } of text.matchAll(/.+/g)) {
    const tagged = /^(\s*[:@]param\s+(?:\{[^}]*\}\s+|\w+\s+(?=\w+:))?)(\w{1,64})/.exec(line);
    const entry = /^(\s*(?:[-*]\s+)?`?)([a-z]\w{0,63})`?(?: ?\([^)]*\))?[:：]/.exec(line);
    const depth = line.search(/\S/);
    if (/^[\s#*]*(?:args|arguments|parameters|params|参数)(?: explained)?[:：*]+\s*$/i.test(line))
      [isInList, indent] = [true, undefined];
    else if (isInList && depth >= 0) {
      indent ??= depth;
      if (depth < indent || (depth === indent && !entry)) isInList = false;
    }
    const [, lead = "", name] = tagged ?? (isInList && depth === indent ? entry : undefined) ?? [];
    if (name && !NO_NAMES.has(name)) yield { kind: "parameter", name, start: index + lead.length };
  }
}
