import { type Message, partsOf } from "../../../agent/message.ts";
import type { ModelIdentity } from "../../../agent/model.ts";
import type { Setup } from "../../../agent/settings.ts";
import type { RequestWriter } from "../../../apis/adjust.ts";
import { apiNamed } from "../../../apis/index.ts";
import { protocolFor } from "../../../protocols/index.ts";
import { recordedWriter } from "./request-writer.ts";
import { readSendable } from "./sendable.ts";

/** A turn, with the request that another agent sent for it. */
export interface RecordedTurn extends Omit<Setup, "id" | "withheld"> {
  history: readonly Message[];
  recorded?: { url: string; headers: Record<string, string>; text: string };
}

/**
 * Writes variations of another agent's request, which differ from it only where they are meant to. Undefined where
 * it cannot serve as a pattern: its API is one that we do not send, or it holds reasoning that is bound to it.
 */
export function variationWriter(
  { recorded, history, settings, tools }: RecordedTurn,
  model: ModelIdentity,
  api: string | undefined,
): RequestWriter | undefined {
  const sendable = recorded && readSendable(recorded.text, recorded.url);
  const hasReasoning = history.some(
    (message) => message.turn?.verbatim ?? partsOf(message, "reasoning").length > 0,
  );
  if (!sendable || hasReasoning) return undefined;
  const { request } = protocolFor(settings).encode(history, { ...settings, tools, model });
  const counterpart = { request, sampling: settings.sampling };
  return recordedWriter({ ...sendable, headers: recorded.headers, counterpart }, apiNamed(api));
}
