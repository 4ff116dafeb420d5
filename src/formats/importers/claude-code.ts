import { asText, instantOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import { readMessagesUsage } from "../../apis/messages/event-reader.ts";
import { type Importer, recordsOf } from "../capture/capture.ts";
import { type CapturedMessage, emptyMessage, extendReply } from "../capture/captured-message.ts";
import { type CapturedSetup, readCapturedRequest } from "../capture/read-request.ts";
import { splitMcpName } from "../capture/read-turn.ts";
import type { Thread } from "../capture/thread.ts";
import { Branch, failedWith, omitRecords } from "../capture/transcript.ts";
import { readMessages } from "../shapes/index.ts";

/** Copies of what other lines hold, and notices that only the user saw. */
const BOOKKEEPING = new Set<unknown>(["queue-operation", "api-request-blob", "system"]);
const RETRY = "api_error";
const INTERRUPTED = "[Request interrupted by user]";

/** A session from `~/.claude/projects`, or what `claude --output-format stream-json` prints. */
export const claudeCode: Importer<Thread> = {
  format: "claude-code",
  label: say`Read from a Claude Code session.`,
  read(source, omit) {
    const lines = recordsOf(source);
    if (!lines.some(isMessageLine)) return [];
    const session = new Session();
    for (const line of lines) session.read(line);
    omitRecords(session.unused, omit);
    const retries = lines.filter(({ subtype }) => subtype === RETRY).length;
    if (retries > 0) omit(say`Failed attempts that the agent retried, which are not shown: ${retries}.`);
    return session.end();
  },
};

function isMessageLine({ type, message }: JsonObject): boolean {
  return (type === "user" || type === "assistant") && objectOf(message).content !== undefined;
}

/**
 * A reply has a line for each block, and each of its results names its own call's line as its parent.
 * So that this makes no branches, all of those lines share one `Branch`.
 */
interface Reply {
  message: CapturedMessage;
  branch: Branch;
  unanswered: Set<string | undefined>;
}

class Session {
  readonly unused: JsonObject[] = [];
  readonly #byUuid = new Map<unknown, Branch>();
  /** Where the user's conversation, and each sub-agent's, last stood. */
  readonly #latest = new Map<string, Branch>();
  readonly #ends = new Map<Thread, Branch>();
  readonly #replies = new Map<unknown, Reply>();
  readonly #byCall = new Map<unknown, Reply>();
  readonly #byBranch = new Map<Branch, Reply>();
  readonly #setups = new Map<unknown, CapturedSetup>();
  #setup: CapturedSetup | undefined;
  readonly #titles = new Map<unknown, string>();

  read(line: JsonObject): void {
    const { type, uuid, shapeHash, shape } = line;
    if (uuid !== undefined && this.#byUuid.has(uuid)) return;
    const title = stringOf(line.customTitle ?? line.aiTitle ?? line.summary);
    if (title && !line.message) this.#titles.set(type === "summary" ? line.leafUuid : type, title);
    if (shape) this.#setups.set(shapeHash, setupOf(objectOf(shape)));
    if (type === "api-request") this.#setup = this.#setups.get(shapeHash);
    if (isMessageLine(line) || "parentUuid" in line) this.#place(line);
    else if (type === "result") this.#addResult(line);
    else if (!BOOKKEEPING.has(type)) this.unused.push(line);
  }

  end(): Thread[] {
    // A summary may be of another session.
    for (const [uuid, title] of this.#titles) {
      const { thread } = this.#byUuid.get(uuid) ?? {};
      if (thread) thread.title = title;
    }
    const main = this.#latest.get("")?.thread;
    if (main) main.title = this.#titles.get("custom-title") ?? this.#titles.get("ai-title") ?? main.title;
    return [...this.#ends.values()].map((branch) => branch.end());
  }

  #place(line: JsonObject): void {
    const agent = asText(line.isSidechain ? (line.agentId ?? "side") : line.parent_tool_use_id);
    const parent = this.#parentOf(line, agent);
    const branch =
      line.type === "assistant"
        ? this.#addReply(line, parent)
        : line.type === "user"
          ? this.#addUser(line, parent)
          : this.#addOther(line, parent);
    if (line.uuid !== undefined) this.#byUuid.set(line.uuid, branch);
    // A hook's progress may be written long after the line that it hangs from.
    if (branch === parent && !isMessageLine(line) && this.#latest.has(agent)) return;
    this.#latest.set(agent, branch);
    this.#ends.set(branch.thread, branch);
  }

  #parentOf(
    { parentUuid, logicalParentUuid, type, subtype, isCompactSummary }: JsonObject,
    agent: string,
  ): Branch {
    const named = this.#byUuid.get(parentUuid ?? logicalParentUuid);
    const latest = this.#latest.get(agent);
    // A retry is written late, under a parent that the conversation has long left behind.
    if (latest && subtype === RETRY) return latest;
    if (named && Boolean(named.thread.role) === Boolean(agent)) return named;
    const isRoot = parentUuid === null && !logicalParentUuid && !isCompactSummary && type === "user";
    if (latest && !isRoot) return latest;
    // The user's first prompt, once edited, is another root of the same conversation.
    const branch = new Branch(agent ? undefined : latest?.thread);
    if (agent) branch.thread.role = "sub-agent";
    return branch;
  }

  #addReply(line: JsonObject, parent: Branch): Branch {
    const { id, model, usage, stop_reason, content } = objectOf(line.message);
    const [piece] = readMessages([{ role: "assistant", content }]);
    if (!piece) return parent;
    const createdAt = instantOf(line.timestamp);
    if (model === "<synthetic>" && !line.isApiErrorMessage) return parent.fork().note(piece.texts.join("\n"));
    if (line.isApiErrorMessage) piece.outcome = failedWith(piece.texts.splice(0).join("\n"));
    else Object.assign(piece, { modelId: stringOf(model), usage: readMessagesUsage(usage) });
    if (stop_reason === "max_tokens") piece.outcome = { finishReason: "max-tokens" };

    const known = this.#replies.get(id);
    const reply =
      known?.branch.thread === parent.thread
        ? known
        : {
            message: { ...piece, createdAt },
            branch: parent.fork(),
            unanswered: new Set<string | undefined>(),
          };
    if (reply === known) extendReply(reply.message, piece);
    else {
      reply.branch.thread.setup = this.#setup ?? reply.branch.thread.setup;
      reply.branch.add([reply.message]);
      this.#byBranch.set(reply.branch, reply);
      if (id !== undefined) this.#replies.set(id, reply);
    }
    for (const call of piece.calls) {
      reply.unanswered.add(call.id);
      this.#byCall.set(call.id, reply);
    }
    return reply.branch;
  }

  /** Of a run that failed, such as at its limit of turns, this may be the only sign. */
  #addResult({ subtype, is_error, errors, result }: JsonObject): void {
    const branch = this.#latest.get("");
    if (!branch || branch.reply?.outcome?.failure || !(is_error || asText(subtype).startsWith("error")))
      return;
    const cause = stringOf([errors ?? result].flat().map(asText).join("\n")) ?? subtype;
    branch.add([{ ...emptyMessage("assistant"), outcome: failedWith(cause) }]);
  }

  #addUser({ message, timestamp, isMeta, isCompactSummary }: JsonObject, parent: Branch): Branch {
    const role = isMeta || isCompactSummary ? "system" : "user";
    let branch = parent;
    for (const read of readMessages([{ role, content: objectOf(message).content }])) {
      const callId = read.results[0]?.callId;
      const reply = callId === undefined ? undefined : this.#byCall.get(callId);
      if (read.texts[0] === INTERRUPTED && branch.reply) branch.reply.outcome = { finishReason: "aborted" };
      branch = reply?.branch ?? this.#continued(branch);
      // A result may be written twice.
      if (!reply || reply.unanswered.delete(callId))
        branch.add([{ ...read, createdAt: instantOf(timestamp) }]);
    }
    return branch;
  }

  #addOther(line: JsonObject, parent: Branch): Branch {
    const attachment = objectOf(line.attachment);
    const texts =
      line.subtype === "local_command"
        ? [line.content]
        : objectsIn(line.rendered).map(({ content }) => content);
    const role = texts.length > 0 ? "system" : "user";
    // What the user typed while the agent was at work.
    if (texts.length === 0 && attachment.type === "queued_command") texts.push(attachment.prompt);
    if (texts.length > 0)
      return this.#continued(parent).add(readMessages(texts.map((content) => ({ role, content }))));
    if (!BOOKKEEPING.has(line.type)) this.unused.push(objectOf(line.attachment ?? line.data ?? line));
    return parent;
  }

  /** What comes between a reply's results stays on their branch. */
  #continued(parent: Branch): Branch {
    return this.#byBranch.get(parent)?.unanswered.size ? parent : parent.fork();
  }
}

function setupOf({ system, tools }: JsonObject): CapturedSetup {
  const { setup } = readCapturedRequest({ system, tools, messages: [] });
  return { ...setup, tools: setup.tools.map((tool) => ({ ...tool, ...splitMcpName(tool.name) })) };
}
