import { afterEach, describe, expect, test, vi } from "vitest";
import { APIS } from "../../src/apis/index.ts";
import { Agent, createTool } from "../../src/index.ts";
import { STREAM_CASES, type StreamCase } from "../models/endpoint/fixtures.ts";
import TOOLS from "../protocols/tools.json";
import { STREAM_WRITERS } from "../support/scripted-streams.ts";

afterEach(() => void vi.unstubAllGlobals());

/** A socket would join small writes, so the cuts are made in `fetch`. They fall inside characters too. */
function respondInPieces({ body, status, contentType }: StreamCase, size: number): Response {
  const bytes = new TextEncoder().encode(body);
  let at = 0;
  const stream = new ReadableStream({
    pull: (controller) =>
      at < bytes.length ? controller.enqueue(bytes.subarray(at, (at += size))) : controller.close(),
  });
  return new Response(stream, { status, headers: { "content-type": contentType } });
}

async function run(sample: StreamCase, size: number) {
  const answers = [respondInPieces(sample, size)];
  const ending = () =>
    new Response(STREAM_WRITERS[`/v1${APIS[sample.api].path}`]({ text: "Done." }, 2).join(""));
  vi.stubGlobal("fetch", () => Promise.resolve(answers.shift() ?? ending()));

  const calls: unknown[] = [];
  const told: string[] = [];
  const tools = TOOLS.filter((tool) => !("server" in tool)).map(
    ({ function: { name, description, parameters } }) =>
      createTool({
        name,
        description,
        inputSchema: parameters,
        execute: (input) => String(calls.push({ name, input })),
      }),
  );
  const agent = new Agent({
    providerId: "openai-compatible",
    baseUrl: "http://127.0.0.1/v1",
    modelId: "m",
    api: sample.api,
    tools,
  });
  agent.subscribe(
    (event) => event.type === "status-notice" && event.code !== "call-repaired" && told.push(event.message),
  );
  const { messages, error } = await agent.run("Go.");

  const reply = messages.find(({ role }) => role === "assistant");
  const textOf = (type: string) =>
    (reply?.content ?? [])
      .map((part) => (part.type === type && "text" in part ? part.text : ""))
      .join("")
      .trim();
  const ids = reply?.content.flatMap((part) => (part.type === "tool-call" ? [part.toolCallId] : [])) ?? [];
  const usage = reply?.turn?.usage;
  return {
    seen: {
      toolCalls: calls,
      text: textOf("text"),
      reasoning: textOf("reasoning"),
      usage: usage && { input: usage.inputTokens, output: usage.outputTokens },
    },
    told: [...told, error?.message].join(""),
    ids,
  };
}

test("the cases are there", () => expect(STREAM_CASES.length).toBeGreaterThanOrEqual(59));

describe.each(STREAM_CASES)("$api: $name", (sample) => {
  test.each([1, 2, 7, 64, Infinity])("in pieces of %d bytes", async (size) => {
    const { error, ...expected } = sample.expect;
    const { seen, told, ids } = await run(sample, size);
    expect(seen).toEqual({ ...seen, ...expected });
    expect(told !== "").toBe(error !== undefined);
    expect(told).toContain(typeof error === "string" ? error : "");
    expect(new Set(ids.filter(Boolean)).size).toBe(ids.length);
  });
});
