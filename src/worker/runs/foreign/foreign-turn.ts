import type { Message } from "../../../agent/message.ts";
import type { ModelIdentity } from "../../../agent/model.ts";
import type { Settings } from "../../../agent/settings.ts";
import { definitionOf, toolKey } from "../../../agent/tool.ts";
import type { RequestWriter } from "../../../apis/adjust.ts";
import { type ApiName, apiNamed, readRequestText } from "../../../apis/index.ts";
import { cannedTools } from "../../../formats/capture/canned-tools.ts";
import { namedAsSent } from "../../../formats/capture/named-as-sent.ts";
import { recordedWriter } from "../../../models/endpoint/recorded/request-writer.ts";
import { readSendable } from "../../../models/endpoint/recorded/sendable.ts";
import { callsInText, formatOf, knownFormat } from "../../../protocols/catalogue.ts";
import { protocolFor } from "../../../protocols/index.ts";
import type { LoadedConversation } from "../../conversations/loaded-conversation.ts";
import type { EndpointChoice } from "../../endpoints/endpoint-models.ts";
import type { AvailableTool } from "../../host.ts";
import { TurnReader } from "../../inspector/turn-reader.ts";
import { withOwnSettings } from "./own-settings.ts";
import { withOwnTools } from "./own-tools.ts";
import { capturedTurns, type Precedent, precedentOf } from "./precedent.ts";

/** How a turn in another agent's conversation is planned: after that agent's request, and not in our own way. */
export interface ForeignTurn extends Precedent {
  /** The request's body, and its API unless we cannot send that one. */
  recorded?: { text: string; api?: ApiName };
  /** The request was made with this very history. */
  isSameTurn: boolean;
  settings: Settings;
  tools(available: readonly AvailableTool[]): AvailableTool[];
  /** Undefined where there is no request to go by, and ours is written as usual. */
  writerFor(choice: EndpointChoice, model: ModelIdentity): RequestWriter | undefined;
}

export async function foreignTurn(
  conversation: LoadedConversation,
  current: Settings,
  history: readonly Message[],
  turnId?: string,
): Promise<ForeignTurn | undefined> {
  const reader = TurnReader.of(conversation);
  const precedent = await precedentOf(reader, history, turnId);
  if (!precedent) return undefined;
  const { setup, exchange } = precedent;
  const turns = capturedTurns(conversation);
  const initialId = conversation.header.origin?.setupId ?? turns.at(-1)?.turn?.setupId;
  const initial = conversation.setups.get(initialId ?? "") ?? setup;
  const text = exchange && (await reader.body(exchange));
  const sendable = exchange && text ? readSendable(text, exchange.url) : undefined;

  const canned = cannedTools(initial.tools, turns);
  // Only a request's list of functions is complete. Otherwise the tools that were called count too.
  const isComplete = sendable !== undefined && !callsInText(setup.settings);
  const described = new Set([...setup.tools, ...initial.tools].map(toolKey));
  const inferred = isComplete ? [] : canned.filter((tool) => !described.has(toolKey(tool))).map(definitionOf);
  const own = namedAsSent([...setup.tools, ...inferred], readRequestText(text ?? "")?.tools ?? []);

  const isSameTurn = precedent.history.at(-1)?.id === history.at(-1)?.id;
  const settings = withOwnSettings(current, initial.settings, setup.settings);
  const { toolChoice } = setup.settings;
  if (isSameTurn && toolChoice) settings.toolChoice ??= toolChoice;
  const keepsFormat = JSON.stringify(formatOf(settings)) === JSON.stringify(formatOf(setup.settings));
  // A grammar would be a field that the recorded request did not have.
  if (sendable && keepsFormat && settings.model?.kind === "endpoint") settings.constrainCalls = false;

  return {
    ...precedent,
    recorded: text === undefined ? undefined : { text, api: sendable?.api },
    isSameTurn,
    settings,
    tools: (available) => withOwnTools(available, own, canned),
    writerFor(choice, model) {
      if (!sendable || !exchange) return undefined;
      const prompt = { ...setup.settings, tools: own, model };
      const { request } = protocolFor(knownFormat(setup.settings)).encode(precedent.history, prompt);
      const counterpart = { request, sampling: setup.settings.sampling };
      const api = settings.convertsApi ? apiNamed(choice.api) : sendable.api;
      return recordedWriter({ ...sendable, headers: exchange.requestHeaders, counterpart }, api);
    },
  };
}
