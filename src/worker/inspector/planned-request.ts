import { modelView } from "../../agent/compaction.ts";
import type { Message } from "../../agent/message.ts";
import type { ModelRequest } from "../../agent/model-request.ts";
import { promptOf } from "../../agent/turn-plan.ts";
import type { RequestWriter } from "../../apis/adjust.ts";
import { toChatRequest } from "../../apis/chat-completions/chat-request.ts";
import { DEFAULT_API } from "../../apis/index.ts";
import { createHandModel } from "../../models/by-hand/hand-model.ts";
import type { ToolScope } from "../conversations/workspace.ts";
import type { Host } from "../host.ts";
import { loadEndpoints, type PlannedTurn, planTurn } from "../runs/plan-turn.ts";

/** A body, and how it goes to an endpoint. */
export type Body = Pick<RequestWriter, "api" | "headers"> & { text: string };

/** What the loop would send after this history, whether or not a model has been chosen. It sends nothing. */
export async function plannedRequest(
  host: Host,
  scope: ToolScope,
  history: readonly Message[],
  turnId?: string,
): Promise<PlannedTurn & { request: ModelRequest; body: Body }> {
  const { model } = scope.settings;
  const standIn = model ? undefined : createHandModel(() => Promise.resolve(undefined));
  const planned = await planTurn(host, scope, { history, turnId, standIn });
  const { plan, writer } = planned;
  const { request, grammar } = plan.protocol.encode(modelView(history), promptOf(plan));
  if (model?.kind !== "endpoint")
    return { ...planned, request, body: { api: DEFAULT_API, text: JSON.stringify(toChatRequest(request)) } };

  const { sampling, constrainCalls, strict } = plan.settings;
  const constraint = constrainCalls && !strict ? grammar : undefined;
  const endpoints = await host.lazyFeature(loadEndpoints);
  const written = await endpoints.previewBody(model, request, sampling, constraint, writer);
  return { ...planned, request, body: { ...written, headers: writer?.headers } };
}
