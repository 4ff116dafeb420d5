import { instantOf, numberOf, objectOf, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { Usage } from "../../agent/model.ts";
import { say } from "../../agent/say.ts";
import { readFigures } from "../../apis/figures.ts";
import { type Importer, recordsOf } from "../capture/capture.ts";
import { type CapturedMessage, emptyMessage, extendReply } from "../capture/captured-message.ts";
import { holdsOnlyNotes, separateInjected } from "../capture/injected-text.ts";
import type { Thread } from "../capture/thread.ts";
import { Branch, failedWith, omitRecords } from "../capture/transcript.ts";
import { readMessages } from "../shapes/index.ts";

const COUNTS = {
  inputTokens: ["input_tokens"],
  outputTokens: ["output_tokens"],
  cacheReadTokens: ["cached_input_tokens"],
  cacheWriteTokens: ["cache_write_input_tokens"],
  reasoningTokens: ["reasoning_output_tokens"],
};

/** In the heading of a command's output. */
const FAILED_COMMAND = /^(?:[^\n]{1,80}\n){0,3}(?:Exit code:|Process exited with code) -?[1-9]/;

/** A rollout from `~/.codex/sessions`. The oldest ones are bare Responses items, and are read as such. */
export const codex: Importer<Thread> = {
  format: "codex",
  label: say`Read from a Codex session.`,
  read(source, omit) {
    const lines = recordsOf(source);
    if (!lines.some(({ type, payload }) => type === "response_item" && payload)) return [];
    const rollout = new Rollout();
    for (const { type, payload, timestamp } of lines)
      rollout.read(type, objectOf(payload), instantOf(timestamp));
    omitRecords(rollout.unused, omit);
    return [rollout.branch.end()];
  },
};

class Rollout {
  branch = new Branch();
  readonly unused: JsonObject[] = [];
  /** Where each of the user's turns began, since they can be rolled back. */
  readonly #turns: Branch[] = [];
  #modelId: string | undefined;
  /** The latest reply of this turn. */
  #reply: CapturedMessage | undefined;
  /** Older versions write a count before the reply that it counts. */
  #early: Usage | undefined;
  #total: string | undefined;

  read(type: unknown, payload: JsonObject, createdAt: number | undefined): void {
    if (type === "response_item") this.#readItem(payload, createdAt);
    else if (type === "event_msg") this.#readEvent(payload, createdAt);
    else if (type === "turn_context") this.#modelId = stringOf(payload.model);
    else if (type === "compacted") {
      this.branch.note(payload.message, createdAt);
      this.#early = undefined;
    } else if (type === "session_meta") {
      this.branch.setUp({ systemPrompt: stringOf(objectOf(payload.base_instructions).text) ?? "" });
      if (objectOf(payload.source).subagent) this.branch.thread.role = "sub-agent";
    } else this.unused.push({ ...payload, type });
  }

  #readItem(item: JsonObject, createdAt: number | undefined): void {
    if (item.type === "ghost_snapshot") return;
    if (!item.role && !item.call_id && !/^reasoning$|_call$/.test(String(item.type)))
      return void this.unused.push({ type: item.type, content: item });
    for (const read of readMessages([item])) {
      const message = { ...read, createdAt };
      for (const result of message.results) result.isError ||= FAILED_COMMAND.test(result.texts[0] ?? "");
      if (message.role === "assistant") this.#addReply(message);
      else {
        if (message.results.length === 0 && !holdsOnlyNotes(separateInjected(message))) this.#beginTurn();
        this.branch.add([message]);
      }
    }
  }

  #beginTurn(): void {
    this.#turns.push(this.branch.fork());
    this.#reply = this.#early = undefined;
  }

  #addReply(piece: CapturedMessage): void {
    const { reply } = this.branch;
    if (reply && !reply.outcome) return extendReply(reply, piece);
    this.#reply = { ...piece, modelId: this.#modelId, usage: this.#early };
    this.#early = undefined;
    this.branch.add([this.#reply]);
  }

  /** Most events repeat an item, for the screen. */
  #readEvent(event: JsonObject, createdAt: number | undefined): void {
    const { type, info } = event;
    const { reply } = this.branch;
    if (type === "token_count" && info) this.#count(objectOf(info));
    else if (type === "turn_aborted" && reply) reply.outcome = { finishReason: "aborted" };
    else if (type === "error" || (type === "task_complete" && event.error && !reply?.outcome))
      this.#addReply({
        ...emptyMessage("assistant"),
        createdAt,
        outcome: failedWith(objectOf(event.error ?? event).message),
      });
    else if (type === "thread_name_updated") this.branch.thread.title = stringOf(event.thread_name);
    else if (type === "thread_rolled_back") {
      const kept = Math.max(0, this.#turns.length - (numberOf(event.num_turns) ?? 0));
      this.branch = this.#turns.splice(kept)[0] ?? this.branch;
    }
  }

  #count({ total_token_usage, last_token_usage }: JsonObject): void {
    // A count is written again whenever the rate limits are.
    const total = JSON.stringify(total_token_usage ?? last_token_usage);
    if (total === this.#total) return;
    this.#total = total;
    const usage = readFigures(last_token_usage, COUNTS);
    if (this.#reply && !this.#reply.usage) this.#reply.usage = usage;
    else this.#early = usage;
  }
}
