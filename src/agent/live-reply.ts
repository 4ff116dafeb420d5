import type { ReplyDelta } from "./protocol.ts";

export interface LiveCall {
  type: "tool-call";
  index: number;
  toolName: string;
  server?: string;
  /** The arguments' JSON so far, when they stream as one value. */
  argumentsText: string;
  /** The values so far, when they stream a parameter at a time. */
  parameters: { name: string; text: string }[];
}

/** A part of a reply that is still arriving. */
export type LivePart = { type: "text" | "reasoning"; text: string } | LiveCall;

/** The reply after these deltas, in new objects, so that the page can tell that it has changed. */
export function applyDeltas(reply: readonly LivePart[], deltas: readonly ReplyDelta[]): LivePart[] {
  const parts = reply.map((part) =>
    part.type === "tool-call"
      ? { ...part, parameters: part.parameters.map((parameter) => ({ ...parameter })) }
      : { ...part },
  );
  for (const delta of deltas) applyDelta(parts, delta);
  return parts;
}

function applyDelta(parts: LivePart[], delta: ReplyDelta): void {
  if (delta.type === "tool-call") return applyCallDelta(parts, delta);
  if (delta.type === "text-was-reasoning") {
    for (const part of parts) if (part.type === "text") part.type = "reasoning";
    // A call before the end of the thinking was only a thought.
    for (let at = parts.length; at-- > 0;) if (parts[at]?.type === "tool-call") parts.splice(at, 1);
    return;
  }
  const last = parts.at(-1);
  if (last?.type === delta.type) last.text += delta.text;
  else parts.push({ type: delta.type, text: delta.text });
}

function applyCallDelta(parts: LivePart[], delta: Extract<ReplyDelta, { type: "tool-call" }>): void {
  const call = parts.findLast(
    (part): part is LiveCall => part.type === "tool-call" && part.index === delta.index,
  );
  if (!call) {
    parts.push({ type: "tool-call", index: delta.index, toolName: "", argumentsText: "", parameters: [] });
    return applyCallDelta(parts, delta);
  }
  call.toolName = delta.toolName;
  call.server = delta.server;
  const last = call.parameters.at(-1);
  if (delta.parameter === undefined) call.argumentsText += delta.text;
  else if (last?.name === delta.parameter) last.text += delta.text;
  else call.parameters.push({ name: delta.parameter, text: delta.text });
}

/** Adds a delta to a batch, merged into the last one where that means the same. */
export function batchDelta(batch: ReplyDelta[], delta: ReplyDelta): void {
  const last = batch.at(-1);
  if (last?.type === "tool-call" && delta.type === "tool-call") {
    if (last.index === delta.index && last.parameter === delta.parameter) {
      batch[batch.length - 1] = { ...delta, text: last.text + delta.text };
      return;
    }
  } else if (last && "text" in last && "text" in delta && last.type === delta.type) {
    last.text += delta.text;
    return;
  }
  batch.push({ ...delta });
}
