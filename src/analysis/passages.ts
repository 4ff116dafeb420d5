import type { Setup } from "../agent/settings.ts";
import { toolKey, type ToolDefinition } from "../agent/tool.ts";
import { callsInText, knownFormat, XML_MODE } from "../protocols/catalogue.ts";
import { RESULT_TAGS } from "../protocols/dialects/all.ts";
import { protocolFor } from "../protocols/index.ts";
import type { TurnRecord } from "./turn-record.ts";

export const CATEGORIES = ["system", "protocol", "tool", "history", "results", "environment"] as const;

export type Category = (typeof CATEGORIES)[number];

/** What a request was made from, which tells the parts of its system message apart. */
export type Origin = Pick<TurnRecord, "setup"> & { foreign?: boolean };

/** A stretch of a message's text, and what it is there for. */
export interface Passage {
  category: Category;
  /** With `tool`: its `toolKey`. */
  tool?: string;
  text: string;
}

interface Claim extends Omit<Passage, "text"> {
  start: number;
  end: number;
}

const RESULT_HEADER = /^\[[\w.-]+(?: for [^\n]{0,300})?\] Result:/;
const RESULT_TAG = new RegExp(`^<(${RESULT_TAGS.join("|")})>\n`);
const ENVIRONMENT = ["<environment_details>", "</environment_details>"] as const;

/** In XML mode a user message also carries the tools' results and the environment details. */
export function splitUserText(text: string): Passage[] {
  const claims: Claim[] = [];
  for (let end = 0, start; (start = text.indexOf(ENVIRONMENT[0], end)) >= 0;) {
    const closing = text.indexOf(ENVIRONMENT[1], start);
    if (closing < 0) break;
    claims.push({ category: "environment", start, end: (end = closing + ENVIRONMENT[1].length) });
  }
  // What the user says during a run follows the results in the same message.
  const tag = RESULT_TAG.exec(text)?.[1];
  const last = tag ? text.lastIndexOf(`</${tag}>`) : -1;
  if (tag && last > 0) claims.push({ category: "results", start: 0, end: last + `</${tag}>`.length });
  const rest = RESULT_HEADER.test(text) ? "results" : "history";
  return cut(text, claims, () => rest);
}

/** In XML mode the system message holds the user's prompt, the protocol's instructions and the tools. */
export function splitSystemText(text: string, { setup, foreign }: Origin): Passage[] {
  const claims = (setup?.tools ?? []).flatMap((tool): Claim[] => {
    const span = definitionSpan(text, tool, setup);
    return span ? [{ category: "tool", tool: toolKey(tool), ...span }] : [];
  });
  if (foreign || !setup) return splitForeign(text, claims);
  if (!callsInText(setup.settings)) return [{ category: "system", text }];
  for (const own of [setup.settings.systemPrompt, ...Object.values(setup.serverInstructions ?? {})]) {
    const span = spanOf(text, own.trim());
    if (span) claims.push({ category: "system", ...span });
  }
  return cut(text, claims, () => "protocol");
}

/** What another agent's instructions for XML mode are made of. Ours leave a place for the tools, and give nothing. */
export function splitForeignTemplate(setup: Setup): Passage[] {
  const { xmlTemplate = "" } = setup.settings;
  return callsInText(setup.settings) && !xmlTemplate.includes("{{tools}}")
    ? splitSystemText(xmlTemplate, { setup, foreign: true })
    : [];
}

/** Where a system message defines a tool: as we write it, as release 0.1 did, or as Cline and its forks do. */
export function definitionSpan(
  text: string,
  tool: ToolDefinition,
  setup?: Setup,
): Pick<Claim, "start" | "end"> | undefined {
  const ours = spanOf(
    text,
    protocolFor(knownFormat({ ...setup?.settings, protocol: XML_MODE })).describeTool(tool, setup?.tools),
  );
  if (ours) return ours;
  const layouts: [opening: string, ending: RegExp][] =
    tool.server === undefined
      ? [[`\n## ${tool.name}\n`, /\n(?:#|====)/g]]
      : [
          [`\n### ${tool.name} (server: ${tool.server})\n`, /$(?<=\nArguments: \{.*\})/gm],
          [`\n- ${tool.name}: `, /\n\n(?:#|====|- )/g],
        ];
  for (const [opening, ending] of layouts) {
    const start = text.indexOf(opening) + 1;
    if (start === 0) continue;
    ending.lastIndex = start;
    return { start, end: ending.exec(text)?.index ?? text.length };
  }
  return undefined;
}

/** Cline divides its prompt with `====`, and explains its protocol in the chapters named here. */
function splitForeign(text: string, claims: Claim[]): Passage[] {
  const chapters = [...text.matchAll(/^====\s+(.*)/gm)];
  let passed = 0;
  const categoryAt = (at: number) => {
    while ((chapters[passed]?.index ?? Infinity) <= at) passed++;
    return /^(TOOL USE|MCP SERVERS)/.test(chapters[passed - 1]?.[1] ?? "") ? "protocol" : "system";
  };
  const seams = chapters.map(({ index }) => index);
  return cut(text, claims, categoryAt, seams);
}

function spanOf(text: string, part: string): Pick<Claim, "start" | "end"> | undefined {
  const start = part ? text.indexOf(part) : -1;
  return start < 0 ? undefined : { start, end: start + part.length };
}

/** The claims, and the text between them, which is also cut at `seams`. Of two that overlap, the first wins. */
function cut(
  text: string,
  claims: Claim[],
  restAt: (at: number) => Category,
  seams: number[] = [],
): Passage[] {
  const passages: Passage[] = [];
  let at = 0;
  const takeUpTo = (end: number, kind: Omit<Passage, "text">) => {
    if (text.slice(at, end).trim()) passages.push({ ...kind, text: text.slice(at, end) });
    at = end;
  };
  const marks: (Claim | { start: number })[] = [...claims, ...seams.map((start) => ({ start }))];
  marks.sort((a, b) => a.start - b.start);
  for (const mark of marks) {
    if (mark.start < at) continue;
    takeUpTo(mark.start, { category: restAt(at) });
    if ("end" in mark) takeUpTo(mark.end, { category: mark.category, tool: mark.tool });
  }
  takeUpTo(text.length, { category: restAt(at) });
  return passages;
}
