import { createSignal, flush, onSettled, untrack } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import type { ListedModel } from "../../models/endpoint/catalogue.ts";
import type { Preset } from "../../models/endpoint/presets.ts";
import { FailureError, worker } from "../../worker/client.ts";
import type { Credentials } from "../../worker/endpoints/credentials.ts";
import type { EndpointChoice } from "../../worker/endpoints/endpoint-models.ts";
import { t } from "../i18n/index.ts";
import { draftOf, mayHoldKey } from "../kit/draft.ts";
import { failureOf } from "../kit/failure-of.ts";
import { reportFailure } from "../kit/toast.ts";
import { originOf, presetAt } from "./entered-address.ts";
import { readHeaderLines, writeHeaderLines } from "./header-lines.ts";

interface Secrets {
  apiKey: string;
  headerLines: string;
  remember: boolean;
  /** What the user typed is not replaced by what was stored. */
  typed?: boolean;
}

export type Listing =
  | { state: "unasked" | "asking" | "wants-key" }
  | { state: "listed"; models: ListedModel[] }
  | { state: "failed"; failure: Failure };

const NO_SECRETS: Secrets = { apiKey: "", headerLines: "", remember: false };

/** What the endpoint form holds, and what it asks of the worker. */
export function createEndpointDraft(initial: () => EndpointChoice | undefined) {
  const [presets, setPresets] = createSignal<readonly Preset[]>([]);
  const [baseUrl, setBaseUrl] = createSignal("");
  const [named, setNamed] = createSignal<string>();
  const [modelId, setModelId] = createSignal("");
  const [api, setApi] = createSignal<string>();
  /** By origin, so that a look at another provider does not undo the choice. */
  const chosenApis = new Map<string | undefined, { api?: string }>();
  /** By origin: the form has no way to hold a key together with another origin's address. */
  const [entered, setEntered] = createSignal<ReadonlyMap<string | undefined, Secrets>>(new Map());
  const [listing, setListing] = createSignal<Listing>({ state: "unasked" });
  /** Counts the form's changes, so that an answer to an earlier state of it is dropped. */
  let revision = 0;
  let suggestions = 0;
  let recalling: Promise<unknown> = Promise.resolve();

  /** What was typed over this choice. A key is not part of it, nor an address that may carry one. */
  const typed = draftOf<Pick<EndpointChoice, "baseUrl" | "modelId">>(
    ["endpoint form", JSON.stringify(untrack(initial) ?? null)],
    (fields) => (mayHoldKey(fields.baseUrl) ? undefined : fields),
  );

  const origin = () => originOf(baseUrl());
  const preset = () => presetAt(presets(), baseUrl(), named());
  const secrets = () => entered().get(origin()) ?? NO_SECRETS;

  function dropListing(): void {
    revision++;
    setListing({ state: "unasked" });
  }

  function changeAddress(address: string): void {
    setBaseUrl(address);
    dropListing();
    recalling = Promise.all([recallSecrets(address), suggestApi(address)]);
  }

  async function suggestApi(address: string): Promise<void> {
    const asked = ++suggestions;
    const suggested = await worker.endpoints
      .firstApi(address, chosenApis.get(originOf(address)))
      .catch(() => undefined);
    if (asked === suggestions) setApi(suggested);
  }

  function changeApi(name: string | undefined): void {
    suggestions++;
    chosenApis.set(origin(), { api: name });
    setApi(name);
    if (listing().state !== "failed") return;
    // The list may want the headers of that API.
    dropListing();
    void listIfReady();
  }

  async function recallSecrets(address: string): Promise<void> {
    // An address that is still being typed is refused, and has nothing stored.
    const stored = await worker.endpoints.credentials(address).catch(() => undefined);
    if (!stored || entered().get(originOf(address))?.typed) return;
    const { headers, ...rest } = stored;
    const recalled = { ...rest, headerLines: writeHeaderLines(headers) };
    setEntered((all) => new Map(all).set(originOf(address), recalled));
  }

  function changeSecrets(change: Partial<Secrets>): void {
    setEntered(new Map(entered()).set(origin(), { ...secrets(), ...change, typed: true }));
    if (change.remember === undefined) dropListing();
  }

  async function settle(): Promise<void> {
    await recalling;
    flush();
  }

  function choice(): EndpointChoice {
    const providerId = preset()?.id;
    return {
      kind: "endpoint",
      baseUrl: baseUrl(),
      modelId: modelId(),
      ...(providerId && { providerId }),
      ...(api() && { api: api() }),
    };
  }

  function credentials(): Credentials {
    const { apiKey, headerLines, remember } = secrets();
    const read = readHeaderLines(headerLines);
    if ("headers" in read) return { apiKey, headers: read.headers, remember };
    throw new FailureError({
      code: "invalid-header",
      message: t`Line ${read.badLine} is not a header.`,
      remedy: t`Write one on each line, as Name: value.`,
    });
  }

  async function list({ unbidden = false } = {}): Promise<void> {
    const asked = ++revision;
    await settle();
    if (asked !== revision) return;
    setListing({ state: "asking" });
    try {
      const models = await worker.endpoints.listModels(choice(), credentials());
      if (asked !== revision) return;
      setListing({ state: "listed", models });
      if (models.length === 1) setModelId((typed) => typed || (models[0]?.id ?? ""));
    } catch (thrown) {
      if (asked !== revision) return;
      const failure = failureOf(thrown);
      // The address comes before the key, so a refusal at this point is nobody's mistake.
      const isEarly = unbidden && !secrets().apiKey && ["wrong-key", "forbidden"].includes(failure.code);
      setListing(isEarly ? { state: "wants-key" } : { state: "failed", failure });
    }
  }

  /** Lists without being asked to, unless the provider is known to want a key that is not there yet. */
  async function listIfReady(): Promise<void> {
    await settle();
    const wantsKey = preset() !== undefined && !preset()?.local && !secrets().apiKey;
    if (origin() && !wantsKey && listing().state === "unasked") await list({ unbidden: true });
  }

  function fill(start: Omit<EndpointChoice, "kind">): void {
    setNamed(start.providerId);
    setModelId(start.modelId);
    changeAddress(start.baseUrl);
  }

  async function begin(start: { baseUrl: string } | undefined): Promise<void> {
    const started = revision;
    setPresets(await worker.endpoints.providers());
    if (!start) return;
    // The address may have come from a file, and is asked nothing until the user has accepted it.
    const unaccepted = await worker.profile.unaccepted([start.baseUrl]);
    if (unaccepted.length === 0 && started === revision) await listIfReady();
  }

  function startOver(): void {
    const start = initial();
    if (start) {
      chosenApis.set(originOf(start.baseUrl), { api: start.api });
      setApi(start.api);
    }
    const shown = typed.value() ?? start;
    if (shown ?? baseUrl())
      fill({ baseUrl: "", modelId: "", ...(shown?.baseUrl === start?.baseUrl && start), ...shown });
    begin(shown).catch(reportFailure);
  }
  onSettled(startOver);

  return {
    presets,
    preset,
    baseUrl,
    origin,
    modelId,
    api,
    changeApi,
    secrets,
    listing,
    typed: {
      value: typed.value,
      discard(): void {
        typed.discard();
        startOver();
      },
    },
    changeAddress(address: string): void {
      typed.set({ baseUrl: address, modelId: modelId() });
      changeAddress(address);
    },
    changeSecrets,
    changeModelId(id: string): void {
      typed.set({ baseUrl: baseUrl(), modelId: id });
      setModelId(id);
    },
    list,
    listIfReady,
    choosePreset(chosen: Preset): void {
      typed.discard();
      fill({ baseUrl: chosen.baseUrl, providerId: chosen.id, modelId: "" });
      void listIfReady();
    },
    /** Accepts the address and keeps the credentials. */
    async adopt(): Promise<EndpointChoice> {
      await settle();
      const adopted = await worker.endpoints.adopt(choice(), credentials());
      typed.discard();
      return adopted;
    },
  };
}

export type EndpointDraft = ReturnType<typeof createEndpointDraft>;
