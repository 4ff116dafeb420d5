import { onTestFinished } from "vitest";
import { Agent, createTool } from "../../src/index.ts";
import { errorReply, startEndpoint } from "../support/scripted-endpoint.ts";
import { signatureFor, STRICT_PROVIDERS } from "../support/strict-provider.ts";

export const PICTURE = { type: "image", mediaType: "image/png", data: "AAAA" };

export function weatherTool(more = {}) {
  const inputSchema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
  const execute = ({ city }) => `Rain in ${city}`;
  return createTool({ name: "weather", description: "The weather.", inputSchema, execute, ...more });
}

/** An agent on a scripted endpoint that lasts for the test. */
export async function agentOn(script, { server, ...config } = {}) {
  const endpoint = await startEndpoint(script, server);
  onTestFinished(() => endpoint.close());
  const place = { providerId: "openai-compatible", baseUrl: endpoint.url, modelId: "scripted" };
  const agent = new Agent({ ...place, tools: [weatherTool()], backoffMs: [0, 0, 0], ...config });
  const notices = [];
  agent.subscribe((event) => event.type === "status-notice" && notices.push(event));
  return { agent, endpoint, place, notices, lastBody: () => endpoint.requests.at(-1).body };
}

/** Gives these replies in turn, each with signed reasoning, and refuses what the API's provider would. */
export function signing(...replies) {
  return ({ path, body }) => {
    const refusal = STRICT_PROVIDERS[path](body);
    if (refusal) return errorReply(400, refusal);
    return { reasoning: "Hm.", signature: signatureFor(body), ...(replies.shift() ?? { text: "Done." }) };
  };
}

export const CALL = { toolCalls: [{ name: "weather", input: { city: "Oslo" } }] };
