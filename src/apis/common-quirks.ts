import { shortHash } from "../agent/id.ts";
import type { ModelRequest, RequestMessage } from "../agent/model-request.ts";
import { say } from "../agent/say.ts";
import { type Change, TAKES_NO_IMAGES } from "./quirk.ts";

const OUT_OF_RANGE =
  /between|range|less than|greater than|at (most|least)|too (large|big|small)|above|below|[<>]|supported values|when thinking/i;
const MOST_REFUSED_REPLIES = 200;

const mapMessages = (request: ModelRequest, change: (message: RequestMessage) => RequestMessage) => ({
  ...request,
  messages: request.messages.map(change),
});

const withoutResultImages = (request: ModelRequest) =>
  mapMessages(request, (message) => ("resultImages" in message ? { ...message, resultImages: [] } : message));

/** Names a reply's reasoning. */
function idOf(message: RequestMessage): string[] {
  const verbatim = message.role === "assistant" ? message.own?.verbatim : undefined;
  return verbatim ? [shortHash(JSON.stringify(verbatim.items))] : [];
}

/** The changes that any API may need, in the order in which they are tried. */
export const COMMON_QUIRKS: Record<string, Change> = {
  // The key has changed, a gateway chose another upstream, or something that we cannot see precedes it.
  "refused-reasoning": {
    when: [
      /thinking|reasoning|encrypted.content|signature|\brs_\w/i,
      /invalid .?(signature|encrypted|data)|different conversation|could not be (verified|decrypted)|cannot be modified|without its required|not found|item\['content'\]/i,
    ],
    details: (_, { request }) => [{ ids: request.messages.flatMap(idOf).slice(-MOST_REFUSED_REPLIES) }],
    onRequest: (request, { ids = [] }) =>
      mapMessages(request, (message) =>
        idOf(message).some((id) => ids.includes(id)) ? { ...message, own: { reasoning: [] } } : message,
      ),
    description: say`Earlier reasoning that the endpoint refused is not sent again.`,
  },
  // Models without vision, and llama.cpp's Responses.
  "no-result-images": {
    when: [new RegExp(`output of tool call should be|${TAKES_NO_IMAGES.source}`, "i")],
    onRequest: withoutResultImages,
    description: say`Images in tool results are only mentioned, not sent.`,
  },
  "unreadable-result-images": {
    when: [/image/i],
    once: true,
    onRequest: withoutResultImages,
    description: say`Images in tool results are only mentioned, not sent.`,
  },
  // Claude 4.1 to 4.6.
  "temperature-alone": {
    when: [/temperature/, /top_p/, /both|together|only one/i],
    onBody: (body) => (body.temperature === undefined ? body : { ...body, top_p: undefined }),
    description: say`top_p is left out while a temperature is set.`,
  },
  // With `value` (as JSON), only that value was refused and others are still sent.
  omit: {
    when: [],
    details: (error, { body, optionalFields }) =>
      optionalFields
        .map((field) => ({ field, at: mentionOf(field, error) }))
        .filter(({ at }) => at !== -1)
        .sort((a, b) => a.at - b.at)
        .map(({ field }) => {
          const onlyThisValue = field === "tool_choice" || field === "thinking" || OUT_OF_RANGE.test(error);
          return { field, ...(onlyThisValue && { value: JSON.stringify(body[field]) }) };
        }),
    onBody: (body, { field = "", value }) =>
      value === undefined || value === JSON.stringify(body[field]) ? { ...body, [field]: undefined } : body,
    description: ({ field = "", value }) =>
      value === undefined ? say`${field} is left out.` : say`${field} is left out when it is ${value}.`,
  },
};

/** Names such as `user` and `stop` are also ordinary words, and count only in quotes or beside a colon or a dot. */
function mentionOf(field: string, error: string): number {
  if (!/^\w+$/.test(field)) return -1;
  if (field === "stream_options") return error.search(/stream_options|include_usage/);
  const ordinary = /^(user|stop|n|store|format|type|think|provider|include|reasoning)$/.test(field);
  return error.search(
    new RegExp(ordinary ? `(['"\`.]|: )${field}\\b|\\b${field}\\.\\w` : `\\b${field}\\b`, "i"),
  );
}
