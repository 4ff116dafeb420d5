import type { CaseRow } from "../../evals/case-rows.ts";
import { toolKey } from "../../worker/client.ts";
import type { ToolAddress } from "./case-draft.ts";

/** A row of the table of new cases. Its `tool` is absent until it has been chosen. */
export type NewRow = Omit<CaseRow, "tool"> &
  Partial<Pick<CaseRow, "tool">> & { /** A name that no tool has. */ unknown?: string };

const NO_CALL = /^(?:none|no[ -]?(?:call|tool)|nothing|-|无|[无不]调用)$/i;
const ARROW = /->|=>|→/g;

/** Reads a question a line, each perhaps followed by an arrow or a tab, and its tool. */
export function readQuestions(text: string, tools: readonly ToolAddress[]): NewRow[] {
  const keys = new Map<string, string>();
  for (const spell of [
    ({ name }: ToolAddress) => name.toLowerCase(),
    ({ name }: ToolAddress) => name,
    toolKey,
  ])
    for (const tool of tools) keys.set(spell(tool), toolKey(tool));

  return text.split(/\r\n?|\n/).flatMap((line): NewRow | NewRow[] => {
    const [question, written] = line.includes("\t") ? line.split("\t").map(unquoted) : splitAtArrow(line);
    if (!question) return [];
    if (!written) return { question };
    const tool = keys.get(written) ?? keys.get(written.toLowerCase());
    if (tool !== undefined) return { question, tool };
    if (NO_CALL.test(written)) return { question, tool: null };
    // Several words after an arrow are part of the question.
    return /\s/.test(written) && !line.includes("\t")
      ? { question: line.trim() }
      : { question, unknown: written };
  });
}

function splitAtArrow(line: string): string[] {
  const arrow = [...line.matchAll(ARROW)].at(-1);
  const parts = arrow ? [line.slice(0, arrow.index), line.slice(arrow.index + arrow[0].length)] : [line];
  return parts.map((part) => part.trim());
}

/** Spreadsheets quote a cell that holds a quote. */
function unquoted(cell: string): string {
  return cell.trim().replace(/^"(.*)"$/, (_, inner: string) => inner.replaceAll('""', '"').trim());
}
