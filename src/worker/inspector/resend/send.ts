import { FailureError } from "../../../agent/failure.ts";
import { stringOf } from "../../../agent/fields.ts";
import type { JsonObject } from "../../../agent/json.ts";
import type { Model } from "../../../agent/model.ts";
import { say } from "../../../agent/say.ts";
import type { ModelChoice, Settings } from "../../../agent/settings.ts";
import { definitionOf } from "../../../agent/tool.ts";
import { APIS } from "../../../apis/index.ts";
import { type SentPrompt, toModelRequest } from "../../../apis/sent-prompt.ts";
import { readEdited } from "../../../models/endpoint/recorded/read-edited.ts";
import { textWriter } from "../../../models/endpoint/recorded/request-writer.ts";
import { callsInText } from "../../../protocols/catalogue.ts";
import { toolAliases } from "../../../protocols/tool-names.ts";
import type { Host } from "../../host.ts";
import { idleTool } from "../../runs/foreign/own-tools.ts";
import { createModel, loadEndpoints, type PlannedTurn, requireModel, setupOf } from "../../runs/plan-turn.ts";
import { startRun } from "../../runs/start-run.ts";
import type { Body } from "../planned-request.ts";
import { type Prepared, prepare, uneditedBody } from "./prepare.ts";
import type { Resend, ResendPreview } from "./views.ts";

/** Sends what was shown, to where it was shown to go. Resolves once the run has begun. */
export async function sendPreviewed(
  host: Host,
  resend: Resend,
  shown: Pick<ResendPreview, "text" | "model" | "endpoint">,
): Promise<void> {
  const prepared = await prepare(host, { ...resend, settings: { ...resend.settings, model: shown.model } });
  const { conversation, turn, kept, settings } = prepared;
  const choice = requireModel(settings);
  if (choice.kind === "endpoint") await host.profile.requireAccepted(choice.baseUrl);
  const edited = resend.edited === undefined ? undefined : requireBody(shown.text);
  const { api, headers } = shown.endpoint ?? (await uneditedBody(host, prepared));
  const changed = ["model", ...Object.keys(resend.settings)] as (keyof Settings)[];
  const change = Object.fromEntries(changed.map((key) => [key, kept[key]]));
  const body = { api, headers, text: shown.text };

  await startRun(host, conversation, {
    prepare() {
      if (!edited) conversation.changeSettings(change);
      if (turn) conversation.update({ leafId: turn.parentId });
    },
    asItStands: turn !== undefined,
    isEdited: edited !== undefined,
    firstTurn: {
      turnId: turn?.id,
      settings,
      revise: (planned) =>
        edited ? asEdited(host, planned, prepared, body, edited) : asShown(host, planned, choice, body),
    },
  });
}

function requireBody(text: string): JsonObject {
  const read = readEdited(text);
  if ("body" in read) return read.body;
  throw new FailureError({
    code: "invalid-request",
    message: read.problem.message,
    remedy: say`Correct the text, then send it.`,
  });
}

async function asShown(
  host: Host,
  planned: PlannedTurn,
  choice: ModelChoice,
  { text, ...how }: Body,
): Promise<PlannedTurn> {
  if (choice.kind !== "endpoint") return planned;
  const usual = planned.writer?.api === how.api ? planned.writer : how;
  const model = await (await host.lazyFeature(loadEndpoints)).createModel(choice, textWriter(text, usual));
  return { ...planned, plan: { ...planned.plan, model, isSettled: true } };
}

/** The text says which model and which functions there are. None of them can run. */
async function asEdited(
  host: Host,
  planned: PlannedTurn,
  { conversation, turn, settings: { model: chosen = { kind: "by-hand" } } }: Prepared,
  { text, ...how }: Body,
  body: JsonObject,
): Promise<PlannedTurn> {
  const sent = APIS[how.api].readRequest(body);
  const choice =
    chosen.kind === "endpoint" ? { ...chosen, modelId: stringOf(body.model) ?? chosen.modelId } : chosen;
  const model =
    choice.kind === "endpoint"
      ? await (await host.lazyFeature(loadEndpoints)).createModel(choice, textWriter(text, how))
      : asked(await createModel(host, choice, conversation.id), sent);

  const { settings: planSettings, tools: planTools } = planned.setup;
  const known = conversation.setups.get(turn?.turn?.setupId ?? "")?.tools ?? planTools;
  const aliases = toolAliases(known);
  const listed = sent.tools.map(({ name, description, parameters: inputSchema }) => ({
    ...(aliases.toolOf(name) ?? { name }),
    sentAs: name,
    description,
    inputSchema,
  }));
  // An engine in this browser may have been given its tools as a part of the prompt.
  const isInPrompt = callsInText(planSettings) || (choice.kind !== "endpoint" && listed.length === 0);
  const tools = (isInPrompt ? known : listed).map(idleTool);
  const settings = { ...planSettings, model: choice, sampling: sent.sampling, requireCompletion: false };
  const setup = setupOf({ settings, tools: tools.map(definitionOf) });
  return {
    setup,
    available: [],
    plan: { ...planned.plan, model, tools, settings, setupId: setup.id, isSettled: true },
  };
}

/** A model that takes no JSON is given the messages and the tools that the text holds. */
function asked(model: Model, sent: SentPrompt): Model {
  return { ...model, stream: (_rendered, options) => model.stream(toModelRequest(sent), options) };
}
