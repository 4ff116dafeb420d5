import type { Message } from "../../../agent/message.ts";
import type { ModelIdentity } from "../../../agent/model.ts";
import type { Protocol } from "../../../agent/protocol.ts";
import type { Setup } from "../../../agent/settings.ts";
import { unspaced } from "../../../agent/spaces.ts";
import type { RequestWriter } from "../../../apis/adjust.ts";
import { apiNamed, APIS } from "../../../apis/index.ts";
import { systemTextOf } from "../../../apis/request-body.ts";
import { isSystem, messageText } from "../../../apis/sent-prompt.ts";
import { callsInText } from "../../../protocols/catalogue.ts";
import { protocolFor } from "../../../protocols/index.ts";
import { recordedWriter } from "./request-writer.ts";
import { readSendable } from "./sendable.ts";

/** A turn's setup, with the request that another agent sent for it and the messages which that held. */
export interface RecordedTurn extends Pick<Setup, "settings" | "tools"> {
  recorded?: { url: string; headers: Record<string, string>; text: string; history: readonly Message[] };
}

/**
 * How to write variations of another agent's request, which differ from it only where they are meant to, and in
 * having one reply and no bound reasoning.
 * Undefined if there is no such request in an API that we send.
 */
export function variationsOf(
  { recorded, settings, tools }: RecordedTurn,
  model: ModelIdentity,
  api: string | undefined,
): { protocol: Protocol; writer: RequestWriter } | undefined {
  const sent = recorded && readSendable(recorded.text, recorded.url);
  if (!sent) return undefined;
  const source = APIS[sent.api];
  const { withoutBoundReasoning, replyCount } = source.layout;
  let body = withoutBoundReasoning?.(sent.body) ?? sent.body;
  // Further replies would be paid for, and never read.
  if (replyCount && Number(body[replyCount]) > 1) body = { ...body, [replyCount]: 1 };
  const text = body === sent.body ? sent.text : JSON.stringify(body);
  const history = recorded.history.map(({ turn, content, ...message }) => ({
    ...message,
    content: content.filter(({ type }) => type !== "reasoning"),
    turn: turn && { ...turn, verbatim: undefined },
  }));

  // An agent's prompt describes its tools in its own way, and our list of them would come on top.
  const usual = protocolFor(settings);
  const unlisted: Protocol = {
    ...usual,
    encode: (view, prompt) => usual.encode(view, { ...prompt, tools: [] }),
  };
  const encode = (protocol: Protocol) => protocol.encode(history, { ...settings, tools, model }).request;
  const theirPrompt = source.readRequest(body).messages.filter(isSystem).map(messageText).join("");
  const protocol =
    callsInText(settings) && unspaced(systemTextOf(encode(unlisted).messages) ?? "") === unspaced(theirPrompt)
      ? unlisted
      : usual;

  const counterpart = { request: encode(protocol), sampling: settings.sampling };
  const pattern = {
    api: sent.api,
    body,
    text,
    headers: recorded.headers,
    counterpart,
    hasLooseEntries: true,
  };
  return { protocol, writer: recordedWriter(pattern, apiNamed(api)) };
}
