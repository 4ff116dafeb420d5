import type { Message, Part, ToolCallPart, Turn } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import type { ProtocolName, Setup } from "../../agent/settings.ts";
import { estimateTokens, MESSAGE_OVERHEAD_TOKENS } from "../../agent/tokens.ts";
import { splitAddress } from "../../apis/index.ts";
import { formatOf, FUNCTION_CALLING, XML_MODE } from "../../protocols/catalogue.ts";
import { readSystemPrompt } from "../../protocols/xml/system-prompt.ts";
import { contentId } from "../../wire/content-id.ts";
import type { Exchange } from "../../wire/exchange.ts";
import type { Traffic } from "./capture.ts";
import type { CapturedMessage } from "./captured-message.ts";
import { CapturedSetups } from "./captured-setups.ts";
import { isPartial } from "./omissions-of.ts";
import type { CapturedSetup } from "./read-request.ts";
import { readTurn } from "./read-turn.ts";
import { hasMarkup, type Markup, readMarkup, readUser, type UserSide } from "./read-user.ts";
import { fingerprint } from "./same-message.ts";
import type { Node, Thread } from "./thread.ts";
import { toExchange } from "./to-exchange.ts";

/** Where a branch stands after a node. */
interface Position {
  messageId?: string;
  time: number;
  /** An estimate of the history so far. */
  tokens: number;
  /** The last reply's calls, and how many results have followed it. */
  calls: ToolCallPart[];
  callsById: Map<string, ToolCallPart>;
  answered: number;
  hasClosed: boolean;
}

const WRITTEN_CALL = /^<(?:use_mcp_tool|attempt_completion|plan_mode_respond)>/m;

/** Turns a thread's nodes into messages. Their ids follow from the content, so a file always gives the same. */
export class MessageBuilder {
  readonly thread: Thread;
  readonly messages: Message[] = [];
  readonly exchanges: Exchange[] = [];
  readonly setups = new CapturedSetups();
  readonly #positions = new Map<Node | undefined, Position>();
  #seed = "";
  #built = 0;
  #markup: Markup = "none";
  #hasFunctionCalls = false;

  constructor(thread: Thread) {
    this.thread = thread;
  }

  /** Adds the messages of the nodes that the thread has gained. `now` dates those that have no time of their own. */
  catchUp(now: number): this {
    const nodes = this.thread.nodes.slice(this.#built);
    const messages = nodes.map(({ message }) => message);
    if (this.#built === 0) {
      this.#seed = messages.slice(0, 2).map(fingerprint).join("");
      const time = nodes.map(timeOf).find((known) => known !== undefined) ?? now;
      this.#positions.set(undefined, {
        time,
        tokens: 0,
        calls: [],
        callsById: new Map(),
        answered: 0,
        hasClosed: false,
      });
    }
    this.#built += nodes.length;
    if (this.#markup === "none") this.#markup = markupOf(nodes);
    this.#hasFunctionCalls ||= messages.some(callsFunction);
    for (const node of nodes) this.#addNode(node);
    return this;
  }

  idOf(node: Node | undefined): string | undefined {
    return this.#positions.get(node)?.messageId;
  }

  /** What a request that ends with this node runs with. */
  setupAfter(last: Node | undefined, setup: CapturedSetup): Setup {
    return this.setups.of(setup, last ? this.#protocolOf({ ...last, setup }) : FUNCTION_CALLING);
  }

  /** The protocol of a node's request. A history without its requests shows it only in its replies. */
  #protocolOf({ message, setup }: Node): ProtocolName {
    if (setup.tools.length > 0 || callsFunction(message) || this.#markup === "none") return FUNCTION_CALLING;
    return !this.#hasFunctionCalls || (message.role === "assistant" && writesCall(message))
      ? XML_MODE
      : FUNCTION_CALLING;
  }

  #addNode(node: Node): void {
    const before = this.#positions.get(node.parent)!;
    const position = { ...before, time: timeOf(node) ?? before.time };
    const tokens = tokensOf(node.message);
    if (node.message.role === "assistant") this.#addReply(node, position, tokens);
    else this.#addUserSide(readUser(node.message, this.#markup), position);
    position.tokens += tokens + MESSAGE_OVERHEAD_TOKENS;
    this.#positions.set(node, position);
    node.isBuilt = true;
  }

  #addReply(node: Node, position: Position, outputTokens: number): void {
    const { message, exchanges } = node;
    const { reply, traffic } = exchanges.at(-1) ?? {};
    const setup = this.setups.of(node.setup, this.#protocolOf(node));
    const format = formatOf(setup.settings);
    const { content, notices, ...read } = readTurn(message, format, setup.tools);
    const calls = content.filter((part) => part.type === "tool-call");
    if (isPartial(node)) {
      // What is wrong with half a call is the capture's doing and not the model's.
      for (const call of calls) delete call.mistake;
      notices.push({ code: "partial-capture", message: say`The capture holds only a part of this reply.` });
    }
    const turn: Turn = {
      ...format,
      model: { id: message.modelId ?? node.setup.modelId ?? "unknown", source: sourceOf(traffic?.url) },
      finishReason: reply?.finishReason ?? (calls.length > 0 ? "tool-calls" : "stop"),
      setupId: setup.id,
      ...read,
      ...message.outcome,
      ...(message.usage && { usage: message.usage }),
      estimate: { inputTokens: this.setups.tokensOf(node.setup) + position.tokens, outputTokens },
      ...timingOf(traffic),
      ...(notices.length > 0 && { notices }),
      ...(reply?.failure && { failure: reply.failure }),
    };
    const { id } = this.#add(position, { role: "assistant", content, turn }, traffic?.id);
    for (const [at, call] of calls.entries())
      if (message.calls.length === 0 || !call.toolCallId) call.toolCallId = shortId(`${id} ${at}`, 9);
    this.exchanges.push(...exchanges.map((exchange, at) => toExchange(exchange, id, at)));
    const callsById = new Map(calls.map((call) => [call.toolCallId, call]));
    Object.assign(position, { calls, callsById, answered: 0, hasClosed: read.closing !== undefined });
  }

  #addUserSide({ results, parts }: UserSide, position: Position): void {
    const strays: UserSide = { results: [], parts: [] };
    for (const { callId, toolName, texts, images, isError } of results) {
      const output = texts.join("\n\n");
      const next = position.calls[position.answered];
      const call =
        callId === undefined || next?.toolCallId === callId ? next : (position.callsById.get(callId) ?? next);
      if (call) {
        position.answered++;
        const { toolCallId, toolName: name } = call;
        const attachments = images.length > 0 && { attachments: images };
        this.#add(position, {
          role: "tool",
          content: [{ type: "tool-result", toolCallId, toolName: name, output, isError, ...attachments }],
        });
      } else if (position.hasClosed && callId !== undefined) {
        // The "result" of a completion is what the user replied to it.
        readMarkup([`[attempt_completion] Result:\n${output}`], strays);
      } else {
        // Its call was cut from the history, and a provider would refuse it as a result.
        strays.parts.push({ type: "text", text: `[${toolName ?? "Tool"}] Result:\n${output}` });
      }
    }
    const content: Part[] = [...strays.parts, ...parts];
    if (content.length > 0) this.#add(position, { role: "user", content });
  }

  /** A reply takes its exchange's id if that has one, so that it is known before the reply has ended. */
  #add(
    position: Position,
    fields: Pick<Message, "role" | "content" | "turn">,
    id = shortId(`${this.#seed} ${this.messages.length}`, 14),
  ): Message {
    const { messageId: parentId, time: createdAt } = position;
    const message = { id, ...fields, createdAt, ...(parentId !== undefined && { parentId }) };
    this.messages.push(message);
    position.messageId = id;
    return message;
  }
}

function markupOf(nodes: Thread["nodes"]): Markup {
  const messages = nodes.map(({ message }) => message);
  const prompts = new Set(nodes.map(({ setup }) => setup.systemPrompt));
  if ([...prompts].some(readSystemPrompt))
    return messages.some(({ texts }) => /^<task>$/m.test(texts[0] ?? "")) ? "all" : "results";
  const isMarkedUp = messages.some((it) => (it.role === "assistant" ? writesCall(it) : hasMarkup(it)));
  return isMarkedUp ? "all" : "none";
}

const shortId = (seed: string, length: number) => contentId(seed).replace(/[_-]/g, "0").slice(0, length);

const writesCall = ({ texts }: CapturedMessage) => texts.some((text) => WRITTEN_CALL.test(text));

/** Roo Code kept its XML calls as blocks too, but without an id. */
const callsFunction = ({ calls }: CapturedMessage) => calls.some(({ id }) => id !== undefined);

function timeOf({ message, exchanges }: Node): number | undefined {
  return exchanges.at(-1)?.traffic.startedAt ?? message.createdAt;
}

function tokensOf({ texts, notes = [], calls, results, reasoning }: CapturedMessage): number {
  const noted = notes.map(({ text }) => text);
  const written = calls.map(({ name, argumentsText }) => name + argumentsText);
  return estimateTokens(
    [reasoning?.text, ...texts, ...noted, ...written, ...results.flatMap((result) => result.texts)].join(
      "\n",
    ),
  );
}

export function sourceOf(url = ""): string {
  return (splitAddress(url)?.baseUrl ?? url) || "capture";
}

function timingOf(traffic: Traffic | undefined): Pick<Turn, "timing"> {
  const { startedAt, endedAt, waitMs } = traffic ?? {};
  if (startedAt === undefined || endedAt === undefined) return {};
  const isStreamed = waitMs !== undefined && waitMs >= 0 && startedAt + waitMs < endedAt;
  return { timing: { startedAt, ...(isStreamed && { firstTokenAt: startedAt + waitMs }), endedAt } };
}
