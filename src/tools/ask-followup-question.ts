import { type BuiltInTool, parameters } from "./built-in-tool.ts";

export const askFollowupQuestion: BuiltInTool<{ question: string; options?: string[] }> = {
  name: "ask_followup_question",
  description: "Ask the user for something you need.",
  inputSchema: parameters(
    { question: { type: "string" }, options: { type: "array", items: { type: "string" } } },
    ["options"],
  ),
  readOnly: true,
  onByDefault: true,
  asks: "no",
  timeoutMs: Infinity,
  execute({ question, options = [] }, services, context) {
    const distinct = new Set(options.map((option) => option.trim()).filter(Boolean));
    return services.askUser({ question, options: [...distinct] }, context);
  },
};
