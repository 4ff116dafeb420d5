import { type ToolDefinition, toolKey } from "../agent/tool.ts";
import type { Case } from "./suite.ts";

/** A case at its shortest: a question, and the tool that it should lead to. Tools are named by their keys. */
export interface CaseRow {
  question: string;
  /** `null` for no call. */
  tool: string | null;
  forbidden?: string;
  labelledBy?: string;
}

/** Each is named after its tool, with the first number that is free. */
export function casesOfRows(
  rows: readonly CaseRow[],
  tools: readonly ToolDefinition[],
  takenIds: ReadonlySet<string>,
): Case[] {
  const byKey = new Map(tools.map((tool) => [toolKey(tool), tool]));
  const numbers = new Map<string, number>();
  function newCaseId(stem: string): string {
    let number = (numbers.get(stem) ?? 0) + 1;
    while (takenIds.has(`${stem}-${number}`)) number++;
    numbers.set(stem, number);
    return `${stem}-${number}`;
  }

  return rows.map(({ question, tool, forbidden, labelledBy }) => {
    const { name, server } = byKey.get(tool ?? "") ?? { name: tool };
    return {
      id: newCaseId(name ?? "no-call"),
      ...(labelledBy && { labelledBy }),
      messages: [{ role: "user", content: question.trim() }],
      expect: {
        calls: name === null ? [] : [{ name, ...(server && { server }) }],
        ...(forbidden && name !== null && forbidden !== tool && { forbidden: [forbidden] }),
      },
    };
  });
}
