/** One request of an agent that reads a file on every turn. A scene changes it before it is written down. */
export interface LoggedTurn {
  /** From 1. */
  number: number;
  system: string;
  tools: { name: string; description: string }[];
  /** The task, then a call and a result for each earlier turn. */
  messages: { role: string; content: unknown; [field: string]: unknown }[];
  call: { name: string; input: object };
  /** What the call gives, which the next request holds. */
  result: string;
  /** The share of the previous prompt that is reported as cached. Absent: the endpoint does not say. */
  cached?: number;
  startedAt: number;
}

const SYSTEM = `You are a coding agent.\nToday is Monday.\n${"Read a file before you change it. ".repeat(200)}`;
const parameters = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };

/** A HAR file of a sound run over Chat Completions, or of what `change` makes of each turn. */
export function agentLog(turns: number, change: (turn: LoggedTurn) => void = () => {}): string {
  const history: LoggedTurn["messages"] = [{ role: "user", content: "Tidy the project." }];
  let promptTokens = 0;
  const entries = Array.from({ length: turns }, (_, index) => {
    const number = index + 1;
    const turn: LoggedTurn = {
      number,
      system: SYSTEM,
      tools: [
        { name: "read_file", description: "Gives a file's text." },
        { name: "list_folder", description: "Names what a folder holds." },
      ],
      messages: structuredClone(history),
      call: { name: "read_file", input: { path: `src/part-${number}.ts` } },
      result: `export const part${number} = "${"some code ".repeat(40)}";`,
      startedAt: Date.UTC(2026, 0, 5, 9) + number * 4000,
    };
    change(turn);
    const id = `call_${number}`;
    const call = { name: turn.call.name, arguments: JSON.stringify(turn.call.input) };
    const message =
      number === turns
        ? { role: "assistant", content: "The project is tidy." }
        : { role: "assistant", content: null, tool_calls: [{ id, type: "function", function: call }] };
    history.push(message, { role: "tool", tool_call_id: id, content: turn.result });

    const body = JSON.stringify({
      model: "coder",
      messages: [{ role: "system", content: turn.system }, ...turn.messages],
      tools: turn.tools.map((tool) => ({ type: "function", function: { ...tool, parameters } })),
    });
    const cache = turn.cached !== undefined && {
      prompt_tokens_details: { cached_tokens: Math.floor(promptTokens * turn.cached) },
    };
    promptTokens = Math.round(body.length / 4);
    const response = JSON.stringify({
      choices: [{ index: 0, message, finish_reason: number === turns ? "stop" : "tool_calls" }],
      usage: { prompt_tokens: promptTokens, completion_tokens: 20, ...cache },
    });
    return {
      startedDateTime: new Date(turn.startedAt).toISOString(),
      time: 900 + ((number * 371) % 1500),
      request: {
        method: "POST",
        url: "http://127.0.0.1:9/v1/chat/completions",
        headers: [],
        postData: { text: body },
      },
      response: { status: 200, headers: [], content: { text: response } },
    };
  });
  return JSON.stringify({ log: { version: "1.2", entries } });
}
