// Whatever reads other people's text: samples of what it takes, and what must hold for any text at all.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { FailureError } from "../../src/agent/failure.ts";
import { parseJson } from "../../src/agent/json.ts";
import { defaultSettings } from "../../src/agent/settings.ts";
import { auditTools } from "../../src/analysis/audit/index.ts";
import { ALL_APIS } from "../../src/apis/index.ts";
import { readResponse } from "../../src/apis/response-reader.ts";
import { readReplies } from "../../src/cli/replay/read-replies.ts";
import { ReplyBook } from "../../src/cli/replay/reply-book.ts";
import { casesOfRows } from "../../src/evals/case-rows.ts";
import { draftedQuestions } from "../../src/evals/drafted-questions.ts";
import { piecesOf } from "../../src/evals/experiments/why/request-pieces.ts";
import { readSuite } from "../../src/evals/read-suite.ts";
import { writeSuite } from "../../src/evals/write-suite.ts";
import { toMarkdown } from "../../src/formats/exporters/to-markdown.ts";
import { toOpenAi } from "../../src/formats/exporters/to-openai.ts";
import { importText } from "../../src/formats/import-text.ts";
import { writeSnapshot } from "../../src/formats/snapshot/write-snapshot.ts";
import { quote, splitWords } from "../../src/mcp/bridge.ts";
import { DIALECT_NAMES } from "../../src/protocols/catalogue.ts";
import { dialectNamed } from "../../src/protocols/index.ts";
import { Vocabulary } from "../../src/protocols/xml/vocabulary.ts";
import { readQuestions } from "../../src/ui/evals/read-questions.ts";
import { AUDIT_CASES } from "../analysis/audit-cases.ts";
import { samples } from "../formats/sample-captures.ts";
import { STREAM_CASES } from "../models/endpoint/fixtures.ts";
import { callOf, chunksOf, decode, TOOLS } from "../protocols/fixtures.ts";
import { recordingOf } from "../support/recording.ts";
import { BFCL, COMMAND_LINES, OTHER_RESPONSES, PROMPTS, QUESTIONS } from "./samples.ts";

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
const captures = samples.map(({ text }) => text);

/** Nothing, if the text is refused with a cause and a remedy. */
function unlessRefused<Value>(parse: () => Value): Value | undefined {
  try {
    return parse();
  } catch (thrown) {
    if (!(thrown instanceof FailureError)) throw thrown;
    expect([thrown.failure.message, thrown.failure.remedy]).not.toContain("");
    return undefined;
  }
}

/** Every later step can take what an import gives. */
function checkImport(text: string): void {
  for (const data of unlessRefused(() => importText(text)) ?? []) {
    const snapshot = JSON.stringify(writeSnapshot(data));
    expect(JSON.stringify(writeSnapshot(importText(snapshot)[0]))).toBe(snapshot);
    toMarkdown(data);
    toOpenAi(data, { protocol: "xml" });
    toOpenAi(data, { protocol: "native" });
  }
}

const REQUESTS = {
  "/v1/chat/completions": "openai-request.json",
  "/v1/responses": "responses-request.json",
  "/v1/messages": "cline-sdk.messages.json",
};
const CALLS = [
  callOf("write_file", { path: "a.txt", content: 'if (a < b) "上海"' }),
  callOf("get_alerts", { state: "OH" }, { server: "weather" }),
];
const SOUND_TOOL = { name: "look", description: "Looks through the stock.", inputSchema: { type: "object" } };

export const PARSERS: Record<string, { samples: string[]; check(text: string): void }> = {
  "captures, sessions and traces": { samples: captures, check: checkImport },

  snapshots: {
    samples: [
      read("../formats/fixtures/snapshot-v1.json"),
      ...captures.map((text) => JSON.stringify(writeSnapshot(importText(text)[0]), null, 1)),
    ],
    check: checkImport,
  },

  recordings: {
    samples: Object.entries(REQUESTS).map(([path, name]) => {
      const body = JSON.parse(read(`../formats/cases/${name}`));
      const reply = { reasoning: "Hm.", signature: "c2ln", text: "So.", toolCalls: [{ name: "get_alerts" }] };
      return recordingOf(...[429, reply, "Again."].map((it) => ({ path, body, reply: it })));
    }),
    check(text) {
      checkImport(text);
      const replies = unlessRefused(() => readReplies(Buffer.from(text))) ?? [];
      const book = new ReplyBook(replies);
      for (const { method, url } of replies) book.explainMiss({ method, url, json: { model: "other" } });
    },
  },

  responses: {
    samples: [...STREAM_CASES.map(({ body }) => body), ...OTHER_RESPONSES],
    check(text) {
      for (const api of [undefined, ...ALL_APIS]) {
        const { fault, finishReason, calls, usage } = readResponse(text, { api, onLine() {} });
        expect(finishReason === "error").toBe(fault !== undefined);
        const texts = calls.flatMap(({ id, name, argumentsText }) => [id, name, argumentsText]);
        expect(texts.filter((it) => typeof it !== "string")).toEqual([]);
        expect(Object.values(usage ?? {}).filter((it) => it !== undefined && !(it >= 0))).toEqual([]);
      }
    },
  },

  dialects: {
    samples: [
      ...Object.values(
        import.meta.glob<string>("../protocols/cases/*.json", { eager: true, import: "output" }),
      ),
      ...DIALECT_NAMES.map((name) => dialectNamed(name).writeCalls(CALLS, new Vocabulary(TOOLS))),
    ],
    check(text) {
      for (const dialect of DIALECT_NAMES) {
        const [whole, streamed] = [text, chunksOf(text, 7)].map((given) => decode(given, { dialect }));
        expect([streamed.runnable, streamed.text]).toEqual([whole.runnable, whole.text]);
      }
    },
  },

  suites: {
    samples: [read("../../src/evals/starter-suite.json"), BFCL],
    check(text) {
      const [questions, answers] = text.split("\f").map((part) => ({ name: "suite.json", text: part }));
      const suite = unlessRefused(() => readSuite(questions, answers));
      if (suite) unlessRefused(() => readSuite({ name: "again.json", text: writeSuite(suite) }));
    },
  },

  "pasted and drafted questions": {
    samples: QUESTIONS,
    check(text) {
      const rows = readQuestions(text, TOOLS).map((row) => ({ tool: null, ...row }));
      const cases = casesOfRows(rows, TOOLS, new Set());
      expect(cases.filter(({ messages }) => !messages[0].content)).toEqual([]);
      expect(draftedQuestions(text, { tool: "get_weather", messages: [], wanted: 9 }, [])).not.toContain("");
    },
  },

  "the audit": {
    samples: Object.values(AUDIT_CASES)
      .flatMap(({ fires, quiet }) => [...fires, ...quiet])
      .map((draft) => JSON.stringify([draft].flat().map((tool) => ({ ...SOUND_TOOL, ...tool })))),
    check(text) {
      // A tool's name and description are text by the time it is audited. Its schema may be anything.
      const listed = [parseJson(text)]
        .flat()
        .filter((it) => typeof it?.name === "string" && typeof it.description === "string");
      const tools = listed.map(({ name, description, inputSchema = {}, readOnly }) => ({
        name,
        description,
        inputSchema,
        readOnly,
      }));
      for (const { message, remedy } of auditTools([...tools, { ...SOUND_TOOL, description: text }]))
        expect([message, remedy]).not.toContain("");
    },
  },

  "a prompt's sentences": {
    samples: PROMPTS,
    check(systemPrompt) {
      const request = { settings: { ...defaultSettings(), systemPrompt }, tools: [], history: [] };
      const spans = piecesOf(request, TOOLS[0], { protocol: "xml" })
        .flatMap((piece) => piece.spans ?? [])
        .sort((a, b) => a.start - b.start);
      const covered = spans.map(({ start, end }) => systemPrompt.slice(start, end)).join("");
      expect(covered.replace(/\s/g, "")).toBe(systemPrompt.replace(/\s/g, ""));
    },
  },

  "command lines": {
    samples: COMMAND_LINES,
    check(text) {
      const words = splitWords(text);
      expect(splitWords(words.map(quote).join(" "))).toEqual(words);
    },
  },
};
