import type { ModelChoice } from "../../../agent/settings.ts";
import { diffRequests } from "../../../analysis/request-diff.ts";
import { diffText } from "../../../analysis/text-diff.ts";
import { apiNamed, APIS, readRequestText } from "../../../apis/index.ts";
import { parseBaseUrl, urlAt } from "../../../models/endpoint/base-url.ts";
import { indentJson, withModelId } from "../../../models/endpoint/recorded/json-text.ts";
import { readEdited } from "../../../models/endpoint/recorded/read-edited.ts";
import type { EndpointChoice } from "../../endpoints/endpoint-models.ts";
import type { Host } from "../../host.ts";
import { loadEndpoints } from "../../runs/plan-turn.ts";
import type { Body } from "../planned-request.ts";
import { type Prepared, prepare, uneditedBody } from "./prepare.ts";
import type { Destination, Difference, Resend, ResendPreview } from "./views.ts";

/** Where a request would go, and how it differs from the recorded one. */
export async function previewResend(host: Host, resend: Resend): Promise<ResendPreview> {
  const prepared = await prepare(host, resend);
  const { settings, foreign, recordedModel, original } = prepared;
  const { model } = settings;
  const unedited = await uneditedBody(host, prepared);
  const body = { ...unedited, text: resend.edited ?? unedited.text };
  const read = resend.edited === undefined ? undefined : readEdited(resend.edited);
  const problem = read && "problem" in read ? read.problem : undefined;
  const recorded = original?.text ?? foreign?.recorded?.text;

  const ownApi = foreign?.recorded?.api;
  const endpointApi = model?.kind === "endpoint" && !read && !original ? apiNamed(model.api) : ownApi;
  const apis = ownApi && endpointApi && ownApi !== endpointApi ? [ownApi, endpointApi] : undefined;
  return {
    text: body.text,
    model,
    endpoint: model?.kind === "endpoint" ? await destinationOf(host, model, body) : undefined,
    recordedModel: placeOf(recordedModel) === placeOf(model) ? undefined : recordedModel,
    apis: apis?.map((name) => ({ name, label: APIS[name].label })),
    basis: basisOf(prepared),
    usesStoredHistory: readRequestText(body.text)?.continuesFrom !== undefined,
    difference: recorded === undefined || problem ? undefined : differenceOf(recorded, body.text),
    problem,
  };
}

/** The text that editing starts or goes on from. It names the model that the user has chosen for it. */
export async function textToEdit(host: Host, resend: Resend): Promise<string> {
  const text = resend.edited ?? indentJson((await uneditedBody(host, await prepare(host, resend))).text);
  const { model } = resend.settings;
  return model?.kind === "endpoint" && "body" in readEdited(text) ? withModelId(text, model.modelId) : text;
}

function basisOf({ foreign, original }: Prepared): ResendPreview["basis"] {
  if (original || foreign?.recorded?.api) return "recorded";
  if (!foreign) return "own";
  return foreign.recorded ? "unsendable" : "transcript";
}

function placeOf(model: ModelChoice | undefined): string {
  return JSON.stringify(model?.kind === "endpoint" ? [model.baseUrl, model.modelId] : model);
}

async function destinationOf(
  host: Host,
  choice: EndpointChoice,
  { api, headers = {}, text }: Body,
): Promise<Destination> {
  const { baseUrl } = choice;
  const endpoints = await host.lazyFeature(loadEndpoints);
  return {
    baseUrl,
    url: urlAt(parseBaseUrl(baseUrl), APIS[api].path),
    api,
    modelId: readRequestText(text)?.modelId ?? choice.modelId,
    headers,
    isAccepted: await host.profile.isAccepted(baseUrl),
    hasKey: (await endpoints.api.credentials(baseUrl)) !== undefined,
  };
}

function differenceOf(recorded: string, text: string): Difference {
  if (recorded === text) return { isIdentical: true, changes: [], lines: [] };
  const [before, after] = [indentJson(recorded).trim(), indentJson(text).trim()];
  return {
    isIdentical: false,
    changes: diffRequests(recorded, text)?.changes ?? [],
    lines: before === after ? [] : diffText(before, after),
  };
}
