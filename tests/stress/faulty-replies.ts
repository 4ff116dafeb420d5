import { DIALECT_NAMES } from "../../src/protocols/catalogue.ts";
import { dialectNamed } from "../../src/protocols/index.ts";
import { Vocabulary } from "../../src/protocols/xml/vocabulary.ts";
import { createGate, deltaEvent, errorReply } from "../support/scripted-endpoint.ts";
import { namedEvent, STREAM_WRITERS } from "../support/scripted-streams.ts";
import type { Choices } from "../support/seeded-random.ts";

export const inputSchema = {
  type: "object",
  properties: { ticket: { type: "string" } },
  required: ["ticket"],
};

const LOCAL = { toolName: "local" };
const REMOTE = { toolName: "remote", server: "mcp" };
const vocabulary = new Vocabulary(
  [LOCAL, REMOTE].map(({ toolName: name, server }) => ({ name, server, description: "", inputSchema })),
);

/** The dialects that are read and never asked for. */
const ONLY_READ = [
  (ticket) => `[TOOL_CALLS]local[ARGS]{"ticket": "${ticket}"}`,
  (ticket) => `[local(ticket="${ticket}")]`,
  (ticket) => `<|tool_call>call:local{ticket:<|"|>${ticket}<|"|>}<tool_call|>`,
  (ticket) => `<tool_call>local\n<arg_key>ticket</arg_key>\n<arg_value>${ticket}</arg_value>\n</tool_call>`,
  (ticket) => `<|channel|>commentary to=functions.local <|constrain|>json<|message|>{"ticket":"${ticket}"}`,
  (ticket) =>
    `<|tool_calls_section_begin|><|tool_call_begin|>functions.local:0<|tool_call_argument_begin|>{"ticket": "${ticket}"}<|tool_call_end|><|tool_calls_section_end|>`,
  (ticket) =>
    `<｜DSML｜function_calls>\n<｜DSML｜invoke name="local">\n<｜DSML｜parameter name="ticket" string="true">${ticket}</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜function_calls>`,
];

const OVERLOADED = { type: "overloaded_error", code: "server_error", message: "Overloaded." };
/** How each API fails after its status 200. */
const LATE_ERRORS = {
  "/v1/chat/completions": `data: ${JSON.stringify({ error: OVERLOADED })}\n\n`,
  "/v1/responses": namedEvent("response.failed", { response: { status: "failed", error: OVERLOADED } }),
  "/v1/messages": namedEvent("error", { error: OVERLOADED }),
};

/**
 * Replies for the API at `path`, in a dialect or else as function calls. Every call carries a ticket
 * that no other call has, and that names both. Its full stop tells a whole ticket from the start of one.
 */
export function faultyReplies({ below, pick, split }: Choices) {
  let tickets = 0;
  return (path: string, dialect: string | undefined) => {
    const ticket = () => `${path} ${dialect ?? "native"} #${++tickets}.`;
    const written = (call, name = dialect) =>
      dialectNamed(name).writeCalls([{ ...call, input: { ticket: ticket() } }], vocabulary);
    const functionCall = (name: string, id?: string) => ({
      name,
      id,
      arguments: split(JSON.stringify({ ticket: ticket() }), 4),
    });
    const local = () =>
      dialect ? { text: split(written(LOCAL), 6) } : { toolCalls: [functionCall("local")] };
    const remote = () =>
      dialect
        ? { reasoning: "Far away.", text: split(written(REMOTE), 6) }
        : { reasoning: "Both.", toolCalls: [functionCall("remote", "same"), functionCall("local", "same")] };
    const answer = () => ({ reasoning: "Hm.", text: ["An ", "answer."] });
    const startOf = <Whole extends string | unknown[]>(whole: Whole) =>
      whole.slice(0, below(whole.length)) as Whole;
    const halfCall = () =>
      dialect
        ? { text: startOf(written(pick([LOCAL, REMOTE]))) }
        : { toolCalls: [{ name: "local", arguments: startOf(JSON.stringify({ ticket: ticket() })) }] };
    const events = () => STREAM_WRITERS[path](local(), tickets);
    const faults = [
      () => ({ ...local(), cut: true }),
      () => ({ ...local(), finishReason: pick(["length", "content_filter"]) }),
      () => ({ ...halfCall(), cut: true }),
      () => ({ ...halfCall(), finishReason: "length" }),
      () => ({ body: startOf(events().join("")), cut: pick([true, false]) }),
      () => ({ body: [...startOf(events()), LATE_ERRORS[path]] }),
      () => ({ body: pick(Object.values(STREAM_WRITERS))({ text: "In any API." }, tickets) }),
      () => ({ text: split(written(LOCAL, pick(DIALECT_NAMES)), 6) }),
      () => ({ text: split(pick(ONLY_READ)(ticket()), 6) }),
      () => ({ text: [createGate()] }),
      () => ({ text: ["Half ", createGate()] }),
      () => ({ ...errorReply(429, "Slow down."), headers: { "Retry-After": "0" } }),
      () => errorReply(500, "Oops."),
      () => ({ body: "<html>Bad gateway\u0000", contentType: "text/html" }),
      () => ({ body: [deltaEvent({ content: "a" }), "data: {{{\n\n", 'data: {"choices":[null,7]}\n\n'] }),
      () => ({ text: "" }),
      () => ({ reasoning: "Only thought." }),
      () => ({
        toolCalls: [{ name: pick(["local", "no.such tool", ""]), arguments: pick(['{"tick', "[1]", ""]) }],
      }),
      () => ({
        text: pick([
          "<local><ticket>",
          "<local></local>",
          "</think>",
          "<use_mcp_tool></use_mcp_tool>",
          "<tool_call></tool_call>",
          "<function_calls><invoke>",
        ]),
      }),
    ];
    const fault = () => pick(faults)();
    return pick([local, local, remote, remote, answer, answer, answer, fault, fault, fault, fault])();
  };
}
