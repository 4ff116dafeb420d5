import { clip } from "../agent/clip.ts";
import { type ToolDefinition, toolKey } from "../agent/tool.ts";
import { meaningsOf, wordsOf } from "../analysis/audit/words.ts";
import type { CaseRow } from "./case-rows.ts";
import type { Case } from "./suite.ts";

/** One small request to a model, for questions that all get the same expectation. */
export interface DraftingStep extends Pick<CaseRow, "tool" | "forbidden"> {
  messages: Case["messages"];
  /** How many of its questions are kept. */
  wanted: number;
}

const MAX_DESCRIPTION = 300;
/** The share of two tools' words that they must have in common to be rivals. */
const ALIKE = 0.3;

/** Given as earlier turns. Told the same in one message, a small model answers as the assistant, or copies the example. */
const EXAMPLES: [purpose: string, answer: string][] = [
  [
    "Cancel a booking by its number.",
    "1. Cancel booking 4471, please.\n2. Call off my reservation, number 90210.\n3. Can you drop booking B-17?",
  ],
  [
    "Send a text message to a contact.",
    "1. Text Maria that I am running late.\n2. Tell Dr. Okafor by SMS that Tuesday works.\n3. Can you message Ken to say happy birthday?",
  ],
];

const NO_CALL =
  "Write 3 short quiz questions: one on geography, one on science and one on history. Write only the numbered questions, without answers.";

/** A step for each tool, one for each tool that has a look-alike, and one for questions that need no tool. */
export function draftingSteps(tools: readonly ToolDefinition[]): DraftingStep[] {
  const words = new Map(tools.map((tool) => [tool, wordsOfTool(tool)]));
  const steps = tools.flatMap((tool): DraftingStep[] => {
    const plain = { tool: toolKey(tool), wanted: 2, messages: messagesFor(tool) };
    const rival = rivalOf(tool, words);
    if (!rival) return [plain];
    return [plain, { ...plain, wanted: 1, forbidden: toolKey(rival), messages: messagesFor(tool, rival) }];
  });
  return [...steps, { tool: null, wanted: 3, messages: [{ role: "user", content: NO_CALL }] }];
}

function messagesFor(tool: ToolDefinition, rival?: ToolDefinition): Case["messages"] {
  const ask = (purpose: string) =>
    `An assistant can do this: ${purpose}\nWrite 3 short orders that its user might give, with invented names and details.`;
  // The rival comes first, since a small model writes about whatever it read last.
  const contrast = rival ? `Avoid orders that could also mean this: ${purposeOf(rival)}\n\n` : "";
  return [
    ...EXAMPLES.flatMap(([purpose, answer]): Case["messages"] => [
      { role: "user", content: ask(purpose) },
      { role: "assistant", content: answer },
    ]),
    { role: "user", content: contrast + ask(purposeOf(tool)) },
  ];
}

/** Without the tool's name where it has a description, since a model that is shown the name repeats it. */
function purposeOf({ name, description }: ToolDefinition): string {
  return clip(description.replace(/\s+/g, " ").trim(), MAX_DESCRIPTION) || wordsOf(name).join(" ");
}

type ToolWords = Record<"name" | "description", Set<string>>;

function wordsOfTool({ name, description }: ToolDefinition): ToolWords {
  return {
    name: new Set(meaningsOf(name)),
    description: new Set(meaningsOf(description.slice(0, MAX_DESCRIPTION))),
  };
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
