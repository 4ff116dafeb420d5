import type { Part } from "../../agent/message.ts";
import { type Expectation, expectationOf } from "../../analysis/expectation.ts";
import { diffRequests, type RequestDiff } from "../../analysis/request-diff.ts";
import { joinedResponse } from "../../analysis/response-lines.ts";
import { type Timeline, timelineOf, turnsAround } from "../../analysis/timeline.ts";
import { toChatRequest } from "../../apis/chat-completions/chat-request.ts";
import { readRequestText } from "../../apis/index.ts";
import type { Meaning } from "../../apis/response-reader.ts";
import { asCurl, asFetch } from "../../wire/copy-as.ts";
import type { Host } from "../host.ts";
import { loadEndpoints } from "../runs/plan-turn.ts";
import { costView } from "./cost-view.ts";
import { nextRequests } from "./next-requests.ts";
import { priceList } from "./price-list.ts";
import { ResponsePages } from "./response-pages.ts";
import { tryAgainApi } from "./try-again.ts";
import { attemptOf, renderRequest, TurnReader } from "./turn-reader.ts";
import { findingsView, newsView, turnView } from "./turn-view.ts";
import type { Place, RequestView } from "./views.ts";

export default function inspectorFeature(host: Host) {
  const responses = new ResponsePages();
  let templates = 0;

  async function readerOf(conversationId: string): Promise<TurnReader> {
    return TurnReader.of(await host.conversations.get(conversationId));
  }

  /** Gives a method the reader of its place's conversation. */
  function withReader<Rest extends unknown[], Result>(
    method: (reader: TurnReader, place: Place, ...rest: Rest) => Promise<Result>,
  ) {
    return async (place: Place, ...rest: Rest) =>
      method(await readerOf(place.conversationId), place, ...rest);
  }

  const api = {
    ...tryAgainApi(host, readerOf),

    turn: withReader((reader, { messageId }) =>
      turnView(reader, messageId, priceList(host, reader.conversation)),
    ),
    cost: withReader((reader, { messageId }) =>
      costView(reader, messageId, priceList(host, reader.conversation)),
    ),
    findings: withReader((reader, { messageId }) => findingsView(reader, messageId)),
    news: withReader((reader, { messageId }) => newsView(reader, messageId)),

    expectation: withReader(async (reader, { messageId }, tool: string): Promise<Expectation> =>
      expectationOf(await reader.record(messageId), tool),
    ),

    /** Undefined for a live turn that has not made its request yet. */
    request: withReader(async (reader, { messageId, exchangeId }): Promise<RequestView | undefined> => {
      const exchange = await reader.exchange(messageId, exchangeId);
      if (!exchange && !reader.conversation.tree.get(messageId)) return undefined;
      const body = exchange
        ? await reader.body(exchange)
        : JSON.stringify(toChatRequest(renderRequest(reader.stored(messageId)).request));
      const recorded = exchange && {
        url: exchange.url,
        headers: exchange.requestHeaders,
        replayable: /^https?:/.test(exchange.url),
      };
      return { body, prompt: readRequestText(body), recorded };
    }),

    /** Against the turn's previous attempt, or else the previous turn. Undefined if there is no such request. */
    changes: withReader(async (reader, { messageId, exchangeId }): Promise<RequestDiff | undefined> => {
      const attempts = await reader.attempts(messageId);
      const exchange = attemptOf(attempts, exchangeId);
      if (!exchange) return undefined;
      const { branch, index } = reader.locate(messageId);
      const before = branch.slice(0, index).findLast(({ role }) => role === "assistant");
      // A plain retry repeats its request, and comparing the two would hide what the turn changed.
      const retried = attempts
        .slice(0, attempts.indexOf(exchange))
        .findLast(({ bodyId }) => bodyId !== exchange.bodyId);
      const previous = retried ?? (before && (await reader.exchange(before.id)));
      const usage = exchange === attempts.at(-1) ? branch[index]?.turn?.usage : undefined;
      return (
        previous && diffRequests(await reader.body(previous), await reader.body(exchange), usage?.inputTokens)
      );
    }),

    /** Asks the turn's own endpoint. Undefined if that is no llama-server. */
    template: withReader(async (reader, { messageId, exchangeId }): Promise<string | undefined> => {
      const exchange = await reader.requireExchange(messageId, exchangeId);
      const { conversation, templated } = reader;
      const { setupId } = conversation.tree.get(messageId)?.turn ?? conversation.openLane?.turn ?? {};
      const choice = conversation.setups.get(setupId ?? "")?.settings.model;
      if (templated.has(exchange.bodyId) || choice?.kind !== "endpoint")
        return templated.get(exchange.bodyId);
      const endpoints = await host.lazyFeature(loadEndpoints);
      const prompt = await endpoints.api.applyTemplate(choice, await reader.body(exchange));
      if (prompt === undefined) return undefined;
      templated.set(exchange.bodyId, prompt);
      host.publish("template-revision", ++templates);
      return prompt;
    }),

    asCode: withReader(async (reader, { messageId, exchangeId }, form: "curl" | "fetch"): Promise<string> => {
      const exchange = await reader.requireExchange(messageId, exchangeId);
      const request = {
        url: exchange.url,
        headers: exchange.requestHeaders,
        body: await reader.body(exchange),
      };
      return form === "curl" ? asCurl(request) : asFetch(request);
    }),

    response: withReader((reader, place, page: { query: string; from: number; count: number }) =>
      responses.page(reader, place, page),
    ),
    rawResponse: withReader(
      async (reader, place): Promise<string> => (await responses.open(reader, place)).exchange.response,
    ),
    joinedResponse: withReader(async (reader, place): Promise<Meaning[]> => {
      const { exchange, lines } = await responses.open(reader, place);
      return joinedResponse(exchange.response, lines);
    }),

    timeline: withReader(async (reader, { messageId }): Promise<Timeline> => {
      const { wire } = reader.conversation;
      const { branch, index } = reader.locate(messageId);
      const ids = turnsAround(branch, index).shown.map(({ message }) => message.id);
      const exchanges = await Promise.all(ids.map((id) => reader.attempts(id)));
      const rpc = await Promise.all(ids.map((id) => wire.rpc(id)));
      return timelineOf(branch, index, { exchanges: exchanges.flat(), rpc: rpc.flat() });
    }),

    nextRequests: async (conversationId: string, draft: Part[]) =>
      nextRequests(host, await host.conversations.get(conversationId), draft),
  };

  return { api };
}
