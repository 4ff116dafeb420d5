import type { CallGrammar } from "../../agent/model.ts";
import type { ModelFacts } from "../../agent/model.ts";
import type { ModelRequest } from "../../agent/model-request.ts";
import type { Sampling } from "../../agent/settings.ts";
import type { RequestWriter } from "../../apis/adjust.ts";
import type { ListedModel } from "../../models/endpoint/catalogue.ts";
import { requireModelId } from "../../models/endpoint/endpoint.ts";
import { PRESETS, presetByUrl, type Preset } from "../../models/endpoint/presets.ts";
import type { Host } from "../host.ts";
import { addressOf, credentialStore, type Credentials } from "./credentials.ts";
import {
  endpointModels,
  endpointOf,
  loadApis,
  loadCatalogue,
  type EndpointChoice,
} from "./endpoint-models.ts";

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
    apis: async () => (await loadApis()).API_OPTIONS,
    providers: (): readonly Preset[] => PRESETS,
    recent: async (): Promise<EndpointChoice[]> => (await history.get("all")) ?? [],
    credentials: (baseUrl: string): Promise<Credentials | undefined> => credentials.get(baseUrl),
    storedCredentials: (): Promise<{ baseUrl: string; remember: boolean }[]> => credentials.list(),
    async forgetCredentials(baseUrl: string): Promise<void> {
      await credentials.set(baseUrl, undefined);
      models.announce();
    },

    /** Only for an address that the user has entered or accepted. Nothing is stored. */
    async listModels(
      place: Omit<EndpointChoice, "kind" | "modelId">,
      given: Credentials,
    ): Promise<ListedModel[]> {
      const { listModels } = await loadCatalogue();
      return listModels(await endpointOf({ ...place, baseUrl: addressOf(place.baseUrl), ...given }), NEVER);
    },

    /** The user's own choice: accepts its address and keeps its credentials. Gives it in its stored spelling. */
    async adopt(entered: EndpointChoice, given: Credentials): Promise<EndpointChoice> {
      const baseUrl = addressOf(entered.baseUrl);
      const choice = { ...entered, baseUrl, modelId: entered.modelId.trim() };
      // Throws for a choice that cannot work, before anything is stored.
      await endpointOf({ ...choice, ...given });
      requireModelId(choice.modelId);
      const others = (await api.recent()).filter(
        (other) => other.baseUrl !== baseUrl || other.modelId !== choice.modelId,
      );
      await Promise.all([
        profile.accept(choice.baseUrl),
        credentials.set(choice.baseUrl, given),
        history.put("all", [choice, ...others].slice(0, RECENT_CHOICES)),
      ]);
      models.expire(choice);
      models.announce();
      return choice;
    },

    /** The API that an address starts on: the one in its path, the one chosen for it or used with it, or its provider's own. */
    async firstApi(entered: string, chosen?: { api?: string }): Promise<string | undefined> {
      const baseUrl = addressOf(entered);
      const [path = ""] = entered.trim().split("?", 1);
      if (!path.replace(/\/$/, "").endsWith(new URL(baseUrl).pathname.replace(/\/$/, "")))
        return (await loadApis()).nameInAddress(path);
      const used = chosen ?? (await api.recent()).find((choice) => choice.baseUrl === baseUrl);
      return used ? used.api : presetByUrl(new URL(baseUrl))?.ownApi;
    },

    /** A name as a choice holds it, where the default has none. Throws for one that no API has. */
    apiNamed: async (name: string): Promise<string | undefined> => (await loadApis()).storedName(name),

    /** Asks the endpoint if its address is accepted and it has not been asked yet. */
    async facts(choice: EndpointChoice): Promise<LearntFacts> {
      const memory = await models.lookUp(choice).catch(() => models.recall(choice));
      const { contextLimit, prices } = memory;
      const isAdjusted = memory.quirks.length > 0 || memory.api !== undefined;
      const adjustments = isAdjusted ? (await loadApis()).describeAdjustments(choice.api, memory) : [];
      return { contextLimit, prices, adjustments };
    },

    forgetFacts: (choice: EndpointChoice): Promise<void> => models.forget(choice),

    /** What llama-server's chat template makes of a request body. Any other server gives `undefined`. */
    async applyTemplate(choice: EndpointChoice, body: string): Promise<string | undefined> {
      const { applyTemplate } = await loadCatalogue();
      return applyTemplate(
        await endpointOf(await models.configOf(choice)),
        (await loadApis()).asChatBody(body),
        NEVER,
      );
    },
  };

  return {
    api,
    createModel: models.createModel,
    /** The exact body that would be sent. Sends nothing. */
    previewBody: async (
      choice: EndpointChoice,
      request: ModelRequest,
      sampling: Sampling,
      grammar?: CallGrammar,
      writer?: RequestWriter,
    ) =>
      (await loadApis()).previewBody(
        { ...choice, writer },
        await models.recall(choice),
        request,
        sampling,
        grammar,
      ),
  };
}
