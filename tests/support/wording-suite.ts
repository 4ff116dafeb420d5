const TOPICS = [
  "lamp",
  "kettle",
  "scarf",
  "radio",
  "chair",
  "boots",
  "clock",
  "vase",
  "bike",
  "tent",
  "desk",
  "fan",
];
const inputSchema = { type: "object", properties: {} };

export const BETTER = "Pays a customer back after delivery.";

/** Twelve refunds, twelve cancellations and six questions that need no tool. */
export function shopSuite() {
  const asking = (kind, content, name) => ({
    id: kind,
    messages: [{ role: "user", content }],
    expect: { calls: name ? [{ name }] : [] },
  });
  return {
    format: "wireloupe-suite",
    version: 1,
    name: "Shop",
    tools: [
      { name: "cancel_order", description: "Stops an order before it ships.", inputSchema },
      { name: "refund_order", description: "Handles a request.", inputSchema },
    ],
    cases: TOPICS.flatMap((topic, at) => [
      asking(`refund-${topic}`, `I want my money for the ${topic}.`, "refund_order"),
      asking(`cancel-${topic}`, `Do not send the ${topic}.`, "cancel_order"),
      ...(at % 2 ? [] : [asking(`chat-${topic}`, `What a nice ${topic}!`)]),
    ]),
  };
}

/** The tool that a model calls which finds the refund only by its better description. */
export function heedsWording(request: string): string | undefined {
  if (request.includes("What a nice")) return undefined;
  return request.includes("my money") && request.includes(BETTER) ? "refund_order" : "cancel_order";
}
