import { FailureError } from "../../../agent/failure.ts";
import type { Message } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import type { CallFormat, ModelChoice } from "../../../agent/settings.ts";
import { shownName, type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import { nearestTool } from "../../../analysis/offered-tools.ts";
import { USUAL_MAX_TOKENS } from "../../run-trial.ts";
import { SUITE_FORMAT } from "../../suite.ts";
import type { Expense } from "../budget.ts";
import { CapReached, type Ledger, type Order } from "../ledger.ts";
import { findCauses, type Sample, type Search } from "./find-causes.ts";
import { piecesOf, replayable, type Request, type RequestPiece, requestWithout } from "./request-pieces.ts";
import { describeStep } from "./sentences.ts";

export const WHY_CAP = 200;
/** Enough to repeat the turn, and to confirm one cause that is quick to find. */
export const LEAST_WHY_CAP = 45;

const REFUSALS = ["tools-unsupported", "request-refused", "unreadable-call"];

export interface Miss {
  request: Request;
  /** A tool's key or name. */
  expected: string;
  /** To try in place of the request's. */
  otherFormat: CallFormat;
  model?: ModelChoice;
  /** Of the reply that missed. */
  outputTokens?: number;
}

export interface Explanation extends Search<RequestPiece> {
  /** The cap ended the search. */
  isCutShort: boolean;
}

/** The miss in a turn, which may have no reply. */
export function missOf(
  { history, reply, settings, tools, serverInstructions }: Request & { reply?: Message },
  rest: Pick<Miss, "expected" | "otherFormat" | "model">,
): Miss {
  const request = { history: replayable(history, reply), settings, tools, serverInstructions };
  return { ...rest, request, outputTokens: reply?.turn?.usage?.outputTokens };
}

/** Finds out by experiment what in a request keeps the model from calling a tool. */
export async function explainMiss(miss: Miss, ledger: Ledger): Promise<Explanation> {
  const expected = expectedTool(miss);
  const pieces = piecesOf(miss.request, expected, miss.otherFormat);
  const places = new Map(pieces.map((piece, at) => [piece, at]));
  const sample: Sample<RequestPiece> = async (without, phase) => {
    const key = `${phase} ${without
      .map((piece) => places.get(piece)!)
      .sort((a, b) => a - b)
      .join()}`;
    const order = { ...orderFor(miss, without), key, step: describeStep(phase, without) };
    const called: string[] = await ledger.ask(order).then(
      (entry) => entry.called,
      (thrown: unknown) => (isRefusedProtocol(thrown, without) ? [] : Promise.reject(thrown)),
    );
    return {
      isHit: called.includes(toolKey(expected)),
      rival: pieces.find((piece) => piece.kind === "tool" && piece.key === called[0]),
    };
  };

  let search: Search<RequestPiece> | undefined;
  try {
    for await (search of findCauses(pieces, sample));
    return { ...search!, isCutShort: false };
  } catch (thrown) {
    if (thrown instanceof CapReached && search) return { ...search, isCutShort: true };
    throw thrown;
  }
}

/** Throws unless the request offered it. */
export function expectedTool({
  request: { tools },
  expected,
}: Pick<Miss, "request" | "expected">): ToolDefinition {
  const tool =
    tools.find((it) => toolKey(it) === expected) ??
    tools.find((it) => [it.name, shownName(it), it.sentAs].includes(expected));
  if (tool) return tool;
  const nearest = nearestTool(tools, expected);
  throw new FailureError({
    code: "tool-not-offered",
    message: say`The request did not offer ${expected}, so the model could not call it.`,
    remedy: nearest
      ? say`The nearest name is ${toolKey(nearest)}.`
      : say`Offer the tool, or name one that was offered.`,
  });
}

/** Throws if the experiment could not begin. */
export function expensesOfWhy(miss: Miss, cap: number): Expense[] {
  expectedTool(miss);
  if (cap < LEAST_WHY_CAP)
    throw new FailureError({
      code: "cap-too-low",
      message: say`A cap of ${cap} requests is too low to confirm any cause.`,
      remedy: say`Allow at least ${LEAST_WHY_CAP}.`,
    });
  return [{ requests: cap, orders: [{ ...orderFor(miss, []), key: "", step: "" }] }];
}

function orderFor(
  { request: whole, model, outputTokens = 0 }: Miss,
  without: readonly RequestPiece[],
): Omit<Order, "key" | "step"> {
  const { settings, tools, serverInstructions, history } = requestWithout(whole, without);
  // A limit bounds the cost. It leaves room for a model that reasons at length.
  const maxTokens = settings.sampling.maxTokens ?? Math.max(USUAL_MAX_TOKENS, 4 * outputTokens);
  return {
    suite: { format: SUITE_FORMAT, version: 1, name: "", cases: [], tools, serverInstructions },
    // Such a case is decided by the first reply, so no call is answered.
    testCase: { id: "", messages: [], expect: { anyCall: true } },
    // The tools are in their settings' wording already.
    variant: { ...settings, model, tools: {}, sampling: { ...settings.sampling, maxTokens } },
    history,
  };
}

/** An endpoint without function calling refuses it. That is an answer, and no reason to end the search. */
function isRefusedProtocol(thrown: unknown, without: readonly RequestPiece[]): boolean {
  return (
    thrown instanceof FailureError &&
    REFUSALS.includes(thrown.code) &&
    without.some(({ kind }) => kind === "protocol")
  );
}
