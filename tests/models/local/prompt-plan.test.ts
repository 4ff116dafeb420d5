import { expect, test } from "vitest";
import type { PlainMessage } from "../../../src/models/local/emulate-calls.ts";
import { planPrompt, type PromptRules } from "../../../src/models/local/web-llm/prompt-plan.ts";

const template: PromptRules["template"] = {
  system_template: "[{system_message}]",
  roles: { user: "USER", assistant: "BOT", tool: "IPYTHON" },
  role_templates: { user: "{user_message}" },
  seps: ["END"],
};
const rules = { template, hasManifest: false };
const opening: PlainMessage[] = [
  { role: "system", content: "$1" },
  { role: "user", content: "$&" },
];

test("dollar signs are doubled only where web-llm uses the text as a replacement", () => {
  const contents = (given: PromptRules) =>
    planPrompt(opening, undefined, given).messages.map(({ content }) => content);
  expect(contents(rules)).toEqual(["$$1", "$$&"]);
  expect(contents({ template, hasManifest: true })).toEqual(["$$1", "$&"]);
});

test("a template with no place for a system message gets it in the first user message", () => {
  const { messages } = planPrompt(opening, undefined, {
    template: { ...template, system_template: "" },
    hasManifest: true,
  });
  expect(messages).toEqual([{ role: "user", content: "$1\n\n$&" }]);
});

test("the cache is used for exactly one more message, whose header ends the previous reply", () => {
  const plain: PlainMessage[] = [...opening, { role: "assistant", content: "Hi" }];
  const messages = [
    ...planPrompt(opening, undefined, rules).messages,
    { role: "assistant" as const, content: "Hi " },
  ];
  const cached = { plain, messages, tokens: 9 };
  const result: PlainMessage = { role: "tool", content: "42" };

  expect(planPrompt([...plain, result], cached, rules)).toEqual({
    messages: [...messages, { role: "user", content: "42", name: "ENDIPYTHON" }],
    cachedTokens: 9,
  });
  expect(
    planPrompt([...opening, { role: "assistant", content: "Edited" }, result], cached, rules).cachedTokens,
  ).toBeUndefined();
  expect(planPrompt(opening, cached, rules).cachedTokens).toBeUndefined();
});
