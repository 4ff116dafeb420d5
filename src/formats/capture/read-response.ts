import type { Failure } from "../../agent/failure.ts";
import { instantOf } from "../../agent/fields.ts";
import type { FinishReason } from "../../agent/model.ts";
import { say } from "../../agent/say.ts";
import { readApiError } from "../../apis/api-error.ts";
import { readResponse } from "../../apis/response-reader.ts";
import type { Traffic } from "./capture.ts";
import { type CapturedMessage, emptyMessage } from "./captured-message.ts";
import { CUT_MARK } from "./literal-builder.ts";

export interface CapturedReply {
  message: CapturedMessage;
  finishReason?: FinishReason;
  failure?: Failure;
  /** By which a later request may go on from it. */
  responseId?: string;
  /** The capture holds only a part of what the model said. */
  partial: boolean;
}

const REMEDY = say`Open the exchange to read the response, or run the turn again with a model of your own.`;

const BROKEN: Failure = {
  code: "captured-error",
  message: say`In the capture, the endpoint closed the connection before the reply had ended.`,
  remedy: REMEDY,
};

/** What a recorded response said. Gives `undefined` when the capture has none. */
export function readCapturedResponse(
  { response, status = 200, responseElided, brokenBy }: Traffic,
  tokenLimit: number | undefined,
): CapturedReply | undefined {
  // A call without an id gets one later that follows from the file, so that importing is repeatable.
  const read = readResponse(response, { tokenLimit, newCallId: () => "" });
  const { text, reasoning, calls, modelId, usage, responseId, finishReason, fault } = read;
  const error = status >= 400 ? response : fault?.kind === "error" ? fault.body : undefined;
  const isEmpty = !text && !reasoning && calls.length === 0 && !modelId;
  if (error === undefined && fault && isEmpty && !brokenBy) return undefined;

  const partial = error === undefined && ((fault !== undefined && !brokenBy) || responseElided === true);
  const message: CapturedMessage = {
    ...emptyMessage("assistant"),
    texts: text ? [partial && !text.endsWith(CUT_MARK) ? text + CUT_MARK : text] : [],
    calls: calls.map(({ id, name, argumentsText }) => ({ id: id || undefined, name, argumentsText })),
    reasoning,
    modelId,
    usage,
    createdAt: instantOf((read.createdAt ?? NaN) * 1000),
  };
  if (error !== undefined)
    return { message, finishReason: "error", failure: failureOf(status, error), partial };
  // Many agents hang up as soon as they have the last event, which loses nothing.
  if (fault && brokenBy === "agent") return { message, finishReason: "aborted", partial };
  if (fault && brokenBy) return { message, finishReason: "error", failure: BROKEN, partial };
  const isCutOff = finishReason === "max-tokens" || finishReason === "content-filter";
  return { message, finishReason: isCutOff ? finishReason : undefined, responseId, partial };
}

function failureOf(status: number, error: string): Failure {
  return {
    code: "captured-error",
    message:
      status < 400
        ? say`In the capture, the endpoint answered with an error.`
        : say`In the capture, the endpoint answered with status ${status}.`,
    remedy: REMEDY,
    detail: readApiError(error).explanation || undefined,
  };
}
