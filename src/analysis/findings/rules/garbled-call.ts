import { partsOf } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import { callsInText } from "../../../protocols/catalogue.ts";
import { findWrittenCalls } from "../../../protocols/dialects/find-written-calls.ts";
import { offeredTools } from "../../offered-tools.ts";
import { replyText } from "../../turn-record.ts";
import { quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { EDIT_REPLY, RUN_AGAIN, USE_NATIVE } from "../fixes.ts";

/** A reply in XML mode that opens a tool's tag at the start of a line, and goes on in a way that no dialect reads. */
export const garbledCall: Rule = (turn) => {
  const { message } = turn;
  const ended = (message.turn?.finishReason ?? "stop") === "stop";
  if (!ended || !callsInText(message.turn) || partsOf(message, "tool-call").length > 0) return [];

  const [reply, tools] = [replyText(message), offeredTools(turn)];
  const names = new Set(tools.map(({ name }) => name));
  const opening = [...reply.matchAll(/^<([\w.-]+)/gm)].find(([, name = ""]) => names.has(name));
  const isInFence = reply.slice(0, opening?.index).split("```").length % 2 === 0;
  if (!opening || isInFence || findWrittenCalls(reply, tools).length > 0) return [];
  return {
    severity: "error",
    title: say`The call of ${opening[1]!} is garbled`,
    explanation: say`The model opened the tool's tag, but what follows is no call. Nothing ran, and the text passed as its answer.`,
    evidence: quote("reply", reply, opening.index),
    fixes: [USE_NATIVE, RUN_AGAIN, EDIT_REPLY],
  };
};
