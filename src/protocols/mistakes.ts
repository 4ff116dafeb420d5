import { clipList } from "../agent/clip.ts";
import type { Mistake } from "../agent/message.ts";
import type { FinishReason } from "../agent/model.ts";

const MAX_LISTED = 40;
const MAX_COMPARED = 80;

export function wasInterrupted(finishReason: FinishReason): boolean {
  return finishReason !== "stop" && finishReason !== "tool-calls";
}

export function cutOffMistake(toolName: string): Mistake {
  return {
    kind: "cut-off",
    message: `The reply ended before its calls were complete, so ${toolName} did not run. Send the whole call again.`,
  };
}

export function unknownToolMistake(name: string, offered: readonly string[]): Mistake {
  const nearest = nearestName(name, offered);
  const listed = clipList(offered, MAX_LISTED);
  const sentences = [
    `There is no tool "${name}".`,
    nearest && `Did you mean "${nearest}"?`,
    listed ? `Available tools: ${listed}.` : "No tools are available.",
  ];
  return { kind: "unknown-tool", message: sentences.filter(Boolean).join(" ") };
}

/** The candidate that takes the fewest edits to reach, if `maxEdits` are enough. Case is ignored. */
export function nearestName(
  name: string,
  candidates: readonly string[],
  maxEdits = Math.ceil(name.length / 2),
): string | undefined {
  const comparable = (text: string) => text.slice(0, MAX_COMPARED).toLowerCase();
  let nearest: string | undefined;
  let fewest = maxEdits + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) >= fewest) continue;
    const edits = editDistance(comparable(name), comparable(candidate));
    if (edits < fewest) [nearest, fewest] = [candidate, edits];
  }
  return nearest;
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let line = 0; line < from.length; line++) {
    const next = [line + 1];
    for (let column = 0; column < to.length; column++) {
      const replace = row[column]! + (from[line] === to[column] ? 0 : 1);
      next.push(Math.min(replace, row[column + 1]! + 1, next[column]! + 1));
    }
    row = next;
  }
  return row[to.length]!;
}
