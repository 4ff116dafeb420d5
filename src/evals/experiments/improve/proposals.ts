import { clip } from "../../../agent/clip.ts";
import { mapStrings } from "../../../agent/json.ts";
import { estimateTokens } from "../../../agent/tokens.ts";
import type { ToolDefinition } from "../../../agent/tool.ts";
import { type Case, questionOf } from "../../suite.ts";

const MAX_SHOWN = 4;
const MAX_QUESTION = 300;
/** So many words in a row from a case are a copy. */
const COPIED_RUN = 4;
/** A description may double, or gain this many tokens. */
const SPARE_TOKENS = 40;

/** What the writer is told about one tool. */
export interface Brief {
  tool: ToolDefinition;
  /** Those that it is confused with. */
  rivals: ToolDefinition[];
  /** Cases that should have called it, and cases that should not have. */
  missed: Case[];
  taken: Case[];
}

export type Flaw = "empty" | "copies" | "swells";

/** Given as an earlier turn. Told the rules alone, a small model answers one of the requests instead. */
const EXAMPLE: Case["messages"] = [
  {
    role: "user",
    content: askFor(
      { name: "lookup_bill", description: "Query a billing record" },
      [{ name: "list_bills", description: "List billing records" }],
      ["How much was I charged in March?", "Has invoice 88 been paid?"],
      ["Thanks, goodbye."],
    ),
  },
  {
    role: "assistant",
    content:
      "Find one bill, with its amount and whether it is paid. Use it for any question about a particular charge or invoice, but not for listing them all.",
  },
];

export function messagesFor({ tool, rivals, missed, taken }: Brief): Case["messages"] {
  const questions = (cases: Case[]) =>
    cases.slice(0, MAX_SHOWN).map((it) => clip(questionOf(it).replace(/\s+/g, " "), MAX_QUESTION));
  return [...EXAMPLE, { role: "user", content: askFor(tool, rivals, questions(missed), questions(taken)) }];
}

type Described = Pick<ToolDefinition, "name" | "description">;

function askFor(tool: Described, rivals: Described[], missed: string[], taken: string[]): string {
  const list = (heading: string, lines: string[]) =>
    lines.length > 0 ? [heading, ...lines.map((line) => `- ${line}`), ""] : [];
  return [
    ...list(
      "Other tools:",
      rivals.map(({ name, description }) => `${name}: ${description}`),
    ),
    ...list(`An assistant chose ${tool.name} for these requests, and should not have:`, taken),
    ...list(`An assistant should have used ${tool.name} for these requests, and failed to:`, missed),
    `The description of ${tool.name} is now: ${tool.description}`,
    "",
    "Write a better description, in the language of the present one: one or two plain sentences on what the tool does and when to use it. Keep its facts and invent none. Use no names, values or phrases from the requests. Reply with the description alone.",
  ].join("\n");
}

/** The description in a writer's reply, without a line of introduction, a label or quotes. */
export function descriptionIn(reply: string, tool: ToolDefinition): string {
  const [text = ""] = reply
    .replace(/^```.*$/gm, "")
    .split(/\n\s*\n|(?<=[:：]\**)\n/)
    .map((paragraph) => paragraph.trim())
    .filter((paragraph) => paragraph && !/[:：]\**$/.test(paragraph));
  const [, label = "", rest = text] = /^[-*`\s]*([^:：\n]{1,60}?)[*`]*[:：]\**\s*(.+)$/s.exec(text) ?? [];
  const bare = label === tool.name || /description|描述/i.test(label) ? rest : text;
  return bare.replace(/^["“](.*)["”]$/s, "$1").trim();
}

/** The tokens that a tool's description may gain. */
export function mostGrowth({ description }: ToolDefinition): number {
  return Math.max(estimateTokens(description), SPARE_TOKENS);
}

/** Why a description is not worth a trial. `own` is the tool's before the search, and `cases` are the tuning ones. */
export function flawOf(
  description: string,
  own: ToolDefinition,
  cases: readonly Case[],
  tools: readonly ToolDefinition[],
): Flaw | undefined {
  if (wordsIn(description).length < 2) return "empty";
  if (estimateTokens(description) > estimateTokens(own.description) + mostGrowth(own)) return "swells";
  // What the definitions say already was not taken from a case.
  const known = new Set(
    runsIn(tools.map((tool) => `${tool.description} ${JSON.stringify(tool.inputSchema)}`).join(" ")),
  );
  const written = new Set(runsIn(description).filter((run) => !known.has(run)));
  return cases.some((testCase) => tellingRuns(testCase).some((run) => written.has(run)))
    ? "copies"
    : undefined;
}

/** A case's phrases, and the single words that only it would have: names, numbers and expected values. */
function tellingRuns(testCase: Case): string[] {
  const question = questionOf(testCase);
  const particulars: string[] = [...(question.match(/(?<=[\p{Ll},] )\p{Lu}\p{L}{2,}|\d{3,}/gu) ?? [])];
  mapStrings(
    testCase.expect.calls?.map((call) => call.arguments),
    (value) => (particulars.push(value), value),
    (key) => key,
  );
  const single = particulars
    .map(wordsIn)
    .flatMap((words) => (words.length === 1 && words[0]!.length > 1 ? words : []));
  return [...runsIn(question).filter((run) => run.includes(" ")), ...single];
}

/** Each word, and each run of words that is long enough to be a copy. */
function runsIn(text: string): string[] {
  const words = wordsIn(text);
  return [
    ...words,
    ...words.slice(COPIED_RUN - 1).map((_, at) => words.slice(at, at + COPIED_RUN).join(" ")),
  ];
}

const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

/** Chinese has no spaces, so this takes a segmenter. */
function wordsIn(text: string): string[] {
  return [...segmenter.segment(text.toLowerCase())]
    .filter(({ isWordLike }) => isWordLike)
    .map(({ segment }) => segment);
}
