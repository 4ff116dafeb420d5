/** A shop's agent with 24 tools, 15 sentences and three earlier exchanges, as a Chat Completions request. */
const NOUNS = ["order", "invoice", "parcel", "coupon", "review", "account"];
const VERBS = ["refund", "cancel", "track", "list"];

export const EXPECTED = "refund_order";
export const TOOLS = NOUNS.flatMap((noun) => VERBS.map((verb) => `${verb}_${noun}`));
export const SENTENCES = Array.from(
  { length: 15 },
  (_, at) => `Rule ${at + 10} is to be ${"very ".repeat(at % 4)}kind.`,
);
export const EARLIER = [
  "Is parcel 7 here?",
  "Parcel 7 is in Oslo.",
  "Do you like jazz?",
  "Not at work.",
  "What a day!",
  "It was long.",
];

export function shopRequest() {
  const [asked, answered, ...chat] = EARLIER;
  const call = {
    id: "call_1",
    type: "function",
    function: { name: "track_parcel", arguments: '{"id":"7"}' },
  };
  return {
    model: "theirs",
    user: "kept-as-recorded",
    messages: [
      { role: "system", content: SENTENCES.join(" ") },
      { role: "user", content: asked },
      { role: "assistant", content: null, tool_calls: [call] },
      { role: "tool", tool_call_id: call.id, content: "Depot 12" },
      { role: "assistant", content: answered },
      ...chat.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content })),
      { role: "user", content: "I want my money back for order 5." },
    ],
    tools: TOOLS.map((name) => ({
      type: "function",
      function: {
        name,
        description: `Does ${name}.`,
        parameters: { type: "object", properties: { id: { type: "string" } } },
      },
    })),
  };
}

/** Whether a request, in any form, still has a piece. A tool is known by its description. */
export function holds(request: string, piece: string): boolean {
  return request.includes(TOOLS.includes(piece) ? `Does ${piece}.` : piece);
}

/** A scripted endpoint's reply that calls this tool, or none. */
export const calling = (name) => (name ? { toolCalls: [{ name, input: {} }] } : "Sorry.");
