import type { Settings } from "../../agent/settings.ts";
import { settingKey } from "../../agent/tool.ts";
import { apiNamed } from "../../apis/index.ts";
import { type RequestPiece, requestWithout } from "../../evals/experiments/why/request-pieces.ts";
import { readSendable } from "../../models/endpoint/recorded/sendable.ts";
import { formatOf, isSameFormat } from "../../protocols/catalogue.ts";
import type { Host } from "../host.ts";
import { patchSettings } from "../inspector/patch-settings.ts";
import runsFeature from "../runs/feature.ts";
import { type PlannedTurn, setupOf } from "../runs/plan-turn.ts";
import type { Task } from "./experiment-store.ts";

/** Runs the turn again as a branch, without these causes. What it changes in the settings stays changed. */
export async function applyFix(
  host: Host,
  { conversationId, messageId, recordedTurn, miss: { request, model } }: Extract<Task, { kind: "why" }>,
  causes: readonly RequestPiece[],
): Promise<void> {
  const { settings } = (await host.conversations.get(conversationId)).header;
  const fixed = requestWithout(request, causes);
  const gone = request.tools.filter((tool) => !fixed.tools.includes(tool));
  const { systemPrompt, xmlTemplate } = fixed.settings;
  const { text = "", url = "" } = recordedTurn?.recorded ?? {};
  const recordedApi = readSendable(text, url)?.api;
  // The cause was confirmed with this model, API and protocol, whatever the conversation has by now.
  const patch: Partial<Settings> = {
    model,
    ...(recordedApi &&
      model?.kind === "endpoint" &&
      apiNamed(model.api) !== recordedApi && { convertsApi: true }),
    ...(!isSameFormat(settings, fixed.settings) && formatOf(fixed.settings)),
    tools: Object.fromEntries(gone.map((tool) => [settingKey(tool), { enabled: false }])),
    ...(systemPrompt !== request.settings.systemPrompt && { systemPrompt }),
    ...(xmlTemplate !== request.settings.xmlTemplate && { xmlTemplate }),
  };

  // A server's instructions are no setting, so they are shortened for this request only.
  const { serverInstructions = {} } = fixed;
  const revise = ({ plan, setup: { id: _id, ...record }, ...rest }: PlannedTurn) => {
    const setup = setupOf({ ...record, serverInstructions });
    return Promise.resolve({ ...rest, setup, plan: { ...plan, serverInstructions, setupId: setup.id } });
  };
  const blamesServer = causes.some(
    (cause) => cause.kind === "system" && cause.spans.some(({ source }) => typeof source === "object"),
  );

  await host.feature(runsFeature).rerun(conversationId, messageId, {
    settings: patchSettings(settings, patch),
    without: causes.flatMap((cause) => (cause.kind === "message" ? cause.ids : [])),
    firstTurn: blamesServer ? { revise } : undefined,
  });
}
