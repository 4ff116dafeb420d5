import { FailureError } from "../../../agent/failure.ts";
import type { Message } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import type { CallFormat, ModelChoice } from "../../../agent/settings.ts";
import { shownName, type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import { nearestTool } from "../../../analysis/offered-tools.ts";
import { contentId } from "../../../wire/content-id.ts";
import { USUAL_MAX_TOKENS } from "../../run-trial.ts";
import { SUITE_FORMAT } from "../../suite.ts";
import { type Expense, tokenLimitOf } from "../budget.ts";
import { CapReached, type Ledger, type Order } from "../ledger.ts";
import { findCauses, type Sample, type Search } from "./find-causes.ts";
import { piecesOf, replayable, type Request, type RequestPiece, requestWithout } from "./request-pieces.ts";
import { describeStep, type Explanation } from "./sentences.ts";

export const WHY_CAP = 200;
/** Enough to repeat the turn, and to confirm one cause that is quick to find. */
const LEAST_WHY_CAP = 45;

const REFUSALS = ["tools-unsupported", "request-refused", "unreadable-call", "context-overflow"];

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
  let cutOff = 0;
  const sample: Sample<RequestPiece> = async (without, phase) => {
    const left = without.map((piece) => places.get(piece)!).sort((a, b) => a - b);
    const key = `${phase} ${contentId(left.join())}`;
    const order = { ...orderFor(miss, without), key, step: describeStep(phase, without) };
    const entry = await ledger.ask(order).catch((thrown: unknown) => {
      if (!isRefusedProtocol(thrown, without)) throw thrown;
    });
    const called = entry?.called ?? [];
    const wasCut = entry?.score.outcome === "failed" && entry.score.kind === "cut-off";
    if (phase === "repeat" && wasCut && called.length === 0) cutOff++;
    return {
      isHit: called.includes(toolKey(expected)),
      rival: pieces.find((piece) => piece.kind === "tool" && piece.key === called[0]),
    };
  };

  let search: Search<RequestPiece> | undefined;
  try {
    for await (search of findCauses(pieces, sample));
    return { ...search!, cutOff, isCutShort: false };
  } catch (thrown) {
    if (thrown instanceof CapReached && search) return { ...search, cutOff, isCutShort: true };
    throw thrown;
  }
}

/** Throws unless the request offered it. */
export function expectedTool({
  request: { tools },
  expected,
}: Pick<Miss, "request" | "expected">): ToolDefinition {
  const isPrefixed = ({ name, server }: ToolDefinition) =>
    server !== undefined && expected.endsWith(name) && expected.slice(0, -name.length).includes(server);
  const [tool, twin] =
    [
      tools.filter((it) => toolKey(it) === expected),
      tools.filter((it) => [it.name, shownName(it), it.sentAs].includes(expected)),
      tools.filter(isPrefixed),
    ].find((found) => found.length > 0) ?? [];
  if (tool && twin && toolKey(tool) !== toolKey(twin))
    throw new FailureError({
      code: "tool-ambiguous",
      message: say`More than one tool is called ${expected}.`,
      remedy: say`Name it with its server: ${toolKey(tool)} or ${toolKey(twin)}.`,
    });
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
  requireFreeChoice(miss);
  if (cap < LEAST_WHY_CAP)
    throw new FailureError({
      code: "cap-too-low",
      message: say`A cap of ${cap} requests is too low to confirm any cause.`,
      remedy: say`Allow at least ${LEAST_WHY_CAP}.`,
    });
  const protocol = piecesOf(miss.request, expectedTool(miss), miss.otherFormat).filter(
    ({ kind }) => kind === "protocol",
  );
  return [
    {
      requests: cap,
      orders: [[], protocol].map((without) => ({ ...orderFor(miss, without), key: "", step: "" })),
    },
  ];
}

/** A search would blame the forced tool's definition, or find nothing. */
function requireFreeChoice(miss: Miss): void {
  const [expected, { toolChoice }] = [toolKey(expectedTool(miss)), miss.request.settings];
  const forced =
    typeof toolChoice === "object"
      ? miss.request.tools.find((tool) => toolKey(tool) === toolKey(toolChoice))
      : undefined;
  if (toolChoice !== "none" && (!forced || toolKey(forced) === expected)) return;
  throw new FailureError({
    code: "choice-forced",
    message: forced
      ? say`The request told the model to call ${toolKey(forced)}.`
      : say`The request told the model to call no tool.`,
    remedy: say`That is the cause, so no experiment is needed. Leave the choice of tool to the model.`,
  });
}

function orderFor(
  { request: whole, model, outputTokens = 0 }: Miss,
  without: readonly RequestPiece[],
): Omit<Order, "key" | "step"> {
  const { settings, tools, serverInstructions, history } = requestWithout(whole, without);
  // It leaves room for a model that reasons at length.
  const maxTokens = tokenLimitOf(settings.sampling, Math.max(USUAL_MAX_TOKENS, 4 * outputTokens));
  return {
    suite: { format: SUITE_FORMAT, version: 1, name: "", cases: [], tools, serverInstructions },
    // Such a case is decided by the first reply, so no call is answered.
    testCase: { id: "", messages: [], expect: { anyCall: true } },
    // The tools are in their settings' wording already.
    variant: { ...settings, model, tools: {}, sampling: { ...settings.sampling, maxTokens } },
    history,
  };
}

/** An endpoint may lack function calling, or the room for XML's longer prompt. That is an answer, and no reason to end the search. */
function isRefusedProtocol(thrown: unknown, without: readonly RequestPiece[]): boolean {
  return (
    thrown instanceof FailureError &&
    REFUSALS.includes(thrown.code) &&
    without.some(({ kind }) => kind === "protocol")
  );
}
