import { stringOf } from "../../../agent/fields.ts";
import type { Message } from "../../../agent/message.ts";
import type { ModelChoice, Settings } from "../../../agent/settings.ts";
import { unlessThrown } from "../../../agent/unless-thrown.ts";
import { apiAt, DEFAULT_API, readRequestText, splitAddress } from "../../../apis/index.ts";
import { presetByUrl } from "../../../models/endpoint/presets.ts";
import { bodyHeaders } from "../../../models/endpoint/recorded/request-writer.ts";
import { readSendable } from "../../../models/endpoint/recorded/sendable.ts";
import { formatOf } from "../../../protocols/catalogue.ts";
import type { Exchange } from "../../../wire/exchange.ts";
import type { LoadedConversation } from "../../conversations/loaded-conversation.ts";
import { addressOf } from "../../endpoints/credentials.ts";
import type { Host } from "../../host.ts";
import { foreignTurn, type ForeignTurn } from "../../runs/foreign/foreign-turn.ts";
import { loadEndpoints } from "../../runs/plan-turn.ts";
import { spoiltTurn } from "../../runs/spoilt-turn.ts";
import { withDraft } from "../next-requests.ts";
import { patchSettings } from "../patch-settings.ts";
import { type Body, plannedRequest } from "../planned-request.ts";
import { TurnReader } from "../turn-reader.ts";
import type { Resend } from "./views.ts";

/** All that showing a request and sending it have in common. */
export interface Prepared {
  conversation: LoadedConversation;
  /** The turn that gets an alternative. */
  turn?: Message;
  history: Message[];
  /** What the conversation's settings become. */
  kept: Settings;
  /** What this request is planned with. */
  settings: Settings;
  foreign?: ForeignTurn;
  recordedModel?: ModelChoice;
  /** When editing: the body of the turn's own exchange, if it has one that can be sent. */
  original?: Body;
}

export async function prepare(host: Host, resend: Resend): Promise<Prepared> {
  const conversation = await host.conversations.get(resend.conversationId);
  const turn = resend.messageId ? conversation.message(resend.messageId) : spoiltTurn(conversation);
  const history = turn ? conversation.tree.branchTo(turn.parentId) : withDraft(conversation, [], false);
  const kept = patchSettings(conversation.header.settings, resend.settings);
  const foreign = conversation.toolScope().isForeign
    ? await foreignTurn(conversation, kept, history, turn?.id)
    : undefined;

  const { editsExchange } = resend;
  const reader = TurnReader.of(conversation);
  const exchange = editsExchange && turn ? await reader.exchange(turn.id, resend.exchangeId) : undefined;
  const original = exchange && bodyOf(exchange, await reader.body(exchange));
  const ownModel = exchange && conversation.setups.get(turn?.turn?.setupId ?? "")?.settings.model;
  const recordedModel =
    ownModel ??
    (exchange && original ? modelAt(exchange.url, original.text) : undefined) ??
    (foreign?.recorded?.api && modelAt(foreign.exchange?.url ?? "", foreign.recorded.text));

  // An edited text names its model, so it goes where it went before if the user trusts that place.
  const returns =
    original &&
    recordedModel &&
    (recordedModel.kind !== "endpoint" || (await host.profile.isAccepted(recordedModel.baseUrl)));
  const model = resend.settings.model ?? (returns ? recordedModel : kept.model) ?? recordedModel;
  if (model) kept.model = model;
  // The reply to an exchange's text is read in the format that this text asks for.
  const format = original && turn?.turn && formatOf(turn.turn);
  const settings = patchSettings(kept, { ...resend.once, ...format });
  return { conversation, turn, history, kept, settings, foreign, recordedModel, original };
}

/**
 * The exchange's own body, or else the one that the loop would write. Nothing is sent, beyond asking an
 * accepted endpoint for its models.
 */
export async function uneditedBody(host: Host, prepared: Prepared): Promise<Body> {
  const { conversation, turn, history, settings, original } = prepared;
  if (original) return original;
  // Our own way of writing depends on what the list says of the model.
  if (settings.model?.kind === "endpoint")
    await (await host.lazyFeature(loadEndpoints)).api.facts(settings.model);
  return (await plannedRequest(host, { ...conversation.toolScope(), settings }, history, turn?.id)).body;
}

function bodyOf({ url, requestHeaders }: Exchange, text: string): Body | undefined {
  // What an engine in this browser is given has the form of a chat completion, without a model.
  const isLocal = url !== "" && !/^https?:/.test(url);
  const api = isLocal ? DEFAULT_API : (readSendable(text, url)?.api ?? apiAt(url));
  return api && { api, text, headers: bodyHeaders(api, requestHeaders) };
}

function modelAt(url: string, text: string): ModelChoice | undefined {
  const address = splitAddress(url)?.baseUrl;
  const query = URL.canParse(url) ? new URL(url).search : "";
  const baseUrl = address && unlessThrown(() => addressOf(address + query));
  const modelId = stringOf(readRequestText(text)?.modelId);
  if (!baseUrl || !modelId) return undefined;
  const api = apiAt(url);
  const providerId = presetByUrl(new URL(baseUrl))?.id;
  return {
    kind: "endpoint",
    baseUrl,
    modelId,
    ...(providerId && { providerId }),
    ...(api !== DEFAULT_API && { api }),
  };
}
