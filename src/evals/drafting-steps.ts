import { clip } from "../agent/clip.ts";
import { type ToolDefinition, toolKey } from "../agent/tool.ts";
import type { CaseRow } from "./case-rows.ts";

/** One small request to a model, for questions that all get the same expectation. */
export interface DraftingStep extends Pick<CaseRow, "tool" | "forbidden"> {
  prompt: string;
  /** How many of its questions are kept. */
  wanted: number;
}

const MAX_DESCRIPTION = 300;
/** The share of two tools' words that they must have in common to be rivals. */
const ALIKE = 0.3;

// Small models copy the shape of an example far better than they follow a rule.
const EXAMPLE = `Feature: Books a table at a restaurant.
Messages:
1. Get us a table for four at Luigi's on Friday at 7 pm.
2. Can you reserve dinner for two at the Blue Lotus tonight?
3. I'd like a window seat at Casa Verde tomorrow at noon.`;

const TASK =
  "Write 3 short messages that a person would send to an assistant to use a feature. Invent concrete names and details. Write only the numbered messages.";

const NO_CALL = `Write 4 short, simple questions of general knowledge on different subjects, such as "Why is the sea salty?". Write only the numbered questions.`;

/** A step for each tool, one for each tool that has a look-alike, and one for questions that need no tool. */
export function draftingSteps(tools: readonly ToolDefinition[]): DraftingStep[] {
  const words = new Map(tools.map((tool) => [tool, wordsOfTool(tool)]));
  const steps = tools.flatMap((tool): DraftingStep[] => {
    const feature = `Feature: ${purposeOf(tool)}`;
    const plain = { tool: toolKey(tool), wanted: 2, prompt: promptFor(feature) };
    const rival = rivalOf(tool, words);
    if (!rival) return [plain];
    const contrast = `Each message must clearly need this feature, and not this other one: ${purposeOf(rival)}`;
    return [plain, { ...plain, wanted: 1, forbidden: toolKey(rival), prompt: promptFor(feature, contrast) }];
  });
  return [...steps, { tool: null, wanted: 3, prompt: NO_CALL }];
}

function promptFor(feature: string, contrast?: string): string {
  return [TASK, EXAMPLE, ...(contrast ? [contrast] : []), `${feature}\nMessages:`].join("\n\n");
}

/** Without the tool's name where it has a description, since a model that is shown the name repeats it. */
function purposeOf({ name, description }: ToolDefinition): string {
  return clip(description.replace(/\s+/g, " ").trim(), MAX_DESCRIPTION) || wordsOf(name).join(" ");
}

type ToolWords = Record<"name" | "description", Set<string>>;

function wordsOfTool({ name, description }: ToolDefinition): ToolWords {
  const telling = wordsOf(description.slice(0, MAX_DESCRIPTION)).filter((word) => word.length > 3);
  return { name: new Set(wordsOf(name)), description: new Set(telling) };
}

function rivalOf(tool: ToolDefinition, words: Map<ToolDefinition, ToolWords>): ToolDefinition | undefined {
  const own = words.get(tool) ?? wordsOfTool(tool);
  let best: { tool?: ToolDefinition; likeness: number } = { likeness: ALIKE };
  for (const [other, { name, description }] of words) {
    const likeness = (overlap(own.name, name) + overlap(own.description, description)) / 2;
    if (other !== tool && likeness > best.likeness) best = { tool: other, likeness };
  }
  return best.tool;
}

function overlap(one: Set<string>, other: Set<string>): number {
  const shared = [...one].filter((word) => other.has(word)).length;
  return shared === 0 ? 0 : (2 * shared) / (one.size + other.size);
}

export function wordsOf(text: string): string[] {
  return (
    text
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}
