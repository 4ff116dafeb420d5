import type { ModelFacts } from "../../agent/model.ts";
import type { ModelRequest } from "../../agent/model-request.ts";
import type { Sampling } from "../../agent/settings.ts";
import { toChatRequest } from "../../apis/chat-completions/chat-request.ts";
import { applyQuirks, describeQuirk } from "../../apis/chat-completions/quirks.ts";
import { requestBody } from "../../apis/chat-completions/write-request.ts";
import { applyTemplate, listModels, type ListedModel } from "../../models/endpoint/catalogue.ts";
import { resolveEndpoint } from "../../models/endpoint/endpoint.ts";
import { createEndpointModel } from "../../models/endpoint/endpoint-model.ts";
import { PRESETS, type Preset } from "../../models/endpoint/presets.ts";
import type { Host } from "../host.ts";
import { addressOf, credentialStore, type Credentials } from "./credentials.ts";
import { endpointModels, keyOf, type EndpointChoice } from "./endpoint-models.ts";

declare module "../topics.ts" {
  interface Topics {
    /** Counts changes to credentials and to what is known of endpoints' models. Ask again. */
    "endpoint-revision": number;
  }
}

export interface LearntFacts extends ModelFacts {
  /** How requests to this model are changed, as sentences. */
  adjustments: string[];
}

const RECENT_CHOICES = 5;
const NEVER = new AbortController().signal;

export default function endpointsFeature(host: Host) {
  const { profile } = host;
  const credentials = credentialStore(profile);
  const models = endpointModels(host);
  const history = profile.collection<EndpointChoice[]>("recent-endpoints");

  const api = {
    providers: (): readonly Preset[] => PRESETS,
    recent: async (): Promise<EndpointChoice[]> => (await history.get("all")) ?? [],
    credentials: (baseUrl: string): Promise<Credentials | undefined> => credentials.get(baseUrl),
    storedCredentials: (): Promise<{ baseUrl: string; remember: boolean }[]> => credentials.list(),
    async forgetCredentials(baseUrl: string): Promise<void> {
      await credentials.set(baseUrl, undefined);
      models.announce();
    },

    /** Only for an address that the user has entered or accepted. Nothing is stored. */
    listModels(
      place: { baseUrl: string; providerId?: string },
      { apiKey, headers }: Credentials,
    ): Promise<ListedModel[]> {
      return listModels(
        resolveEndpoint({ ...place, baseUrl: addressOf(place.baseUrl), apiKey, headers }),
        NEVER,
      );
    },

    /** The user's own choice: accepts its address and keeps its credentials. Gives it in its stored spelling. */
    async adopt(entered: EndpointChoice, given: Credentials): Promise<EndpointChoice> {
      const choice = { ...entered, baseUrl: addressOf(entered.baseUrl), modelId: entered.modelId.trim() };
      // Throws for a choice that cannot work, before anything is stored.
      createEndpointModel({ ...choice, ...given });
      const others = (await api.recent()).filter((other) => keyOf(other) !== keyOf(choice));
      await Promise.all([
        profile.accept(choice.baseUrl),
        credentials.set(choice.baseUrl, given),
        history.put("all", [choice, ...others].slice(0, RECENT_CHOICES)),
      ]);
      models.expire(choice);
      models.announce();
      return choice;
    },

    /** Asks the endpoint if its address is accepted and it has not been asked yet. */
    async facts(choice: EndpointChoice): Promise<LearntFacts> {
      const { quirks, ...facts } = await models.lookUp(choice).catch(() => models.recall(choice));
      return { ...facts, adjustments: quirks.map(describeQuirk) };
    },

    forgetFacts: (choice: EndpointChoice): Promise<void> => models.forget(choice),

    /** What llama-server's chat template makes of a request body. Any other server gives `undefined`. */
    async applyTemplate(choice: EndpointChoice, body: string): Promise<string | undefined> {
      return applyTemplate(resolveEndpoint(await models.configOf(choice)), body, NEVER);
    },
  };

  /** The exact body that would be sent. Sends nothing. */
  async function previewBody(
    choice: EndpointChoice,
    request: ModelRequest,
    sampling: Sampling,
  ): Promise<string> {
    const { quirks } = await models.recall(choice);
    return JSON.stringify(applyQuirks(requestBody(choice.modelId, toChatRequest(request), sampling), quirks));
  }

  return { api, createModel: models.createModel, previewBody };
}
