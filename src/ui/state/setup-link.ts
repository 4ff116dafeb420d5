import { createSignal } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import type { ModelChoice } from "../../agent/settings.ts";
import { worker } from "../../worker/client.ts";
import { withFormat } from "../chat/choose-format.ts";
import { failureOf } from "../kit/failure-of.ts";
import { withUndo } from "../settings/replace-settings.ts";
import { isWatching } from "../watch/state.ts";
import { changeSettings, messages, openConversation, settings } from "./conversation.ts";
import { openModelDialog } from "./layout.ts";
import { readSetupLink, type SetupLink } from "./read-setup-link.ts";

type Setup = { step: "asking" | "applying"; link: SetupLink } | { step: "failed"; failure: Failure };

const [setup, setSetup] = createSignal<Setup>();
export { setup };

/** Applies the page's own address if every address in it is known, and otherwise waits for the user. */
export async function followSetupLink(): Promise<void> {
  const read = readSetupLink(location.search);
  if (!read) return;
  if ("failure" in read) return fail(read.failure);
  const { link } = read;
  try {
    if (link.api) await worker.endpoints.apiNamed(link.api);
  } catch (thrown) {
    return fail(failureOf(thrown));
  }
  // A conversation that was held with another model keeps its own.
  if (messages().length > 0 && changesModel(link, settings().model)) await openConversation();
  const unknown = await worker.profile.unaccepted(addressesOf(link));
  if (unknown.length > 0) setSetup({ step: "asking", link });
  else void acceptSetupLink(link);
}

export async function acceptSetupLink(link: SetupLink): Promise<void> {
  setSetup({ step: "applying", link });
  try {
    await worker.profile.accept(addressesOf(link));
    const model = link.endpoint === undefined ? undefined : await adoptEndpoint(link.endpoint, link);

    const change = () =>
      changeSettings({ ...(link.format && withFormat(settings(), link.format)), ...(model && { model }) });
    // A first visit has no choices that the link could replace.
    await (settings().model ? withUndo(change) : change());
    forgetLink();
    if (link.endpoint && !model) openModelDialog("endpoint");
    await Promise.all(link.mcp.map(addServer));
    setSetup(undefined);
  } catch (thrown) {
    fail(failureOf(thrown));
  }
}

export function dismissSetupLink(): void {
  forgetLink();
  setSetup(undefined);
}

function fail(failure: Failure): void {
  forgetLink();
  setSetup({ step: "failed", failure });
}

/** So that a reload does not undo what the user has changed since. */
function forgetLink(): void {
  history.replaceState(null, "", location.pathname + (isWatching() ? "?watch" : "") + location.hash);
}

function addressesOf({ endpoint, mcp }: SetupLink): string[] {
  return endpoint === undefined ? mcp : [endpoint, ...mcp];
}

/** A link without a model means the first that the endpoint lists. A key entered for it earlier stays. */
async function adoptEndpoint(baseUrl: string, link: SetupLink): Promise<ModelChoice | undefined> {
  const credentials = (await worker.endpoints.credentials(baseUrl)) ?? {
    apiKey: "",
    headers: {},
    remember: false,
  };
  const api = await (link.api ? worker.endpoints.apiNamed(link.api) : worker.endpoints.firstApi(baseUrl));
  const place = { baseUrl, ...(api && { api }) };
  const modelId = link.model ?? (await worker.endpoints.listModels(place, credentials))[0]?.id;
  if (modelId === undefined) return undefined;
  return worker.endpoints.adopt({ kind: "endpoint", ...place, modelId }, credentials);
}

/** A server that was added but does not answer has a notice of its own. */
async function addServer(url: string): Promise<void> {
  await worker.mcp.addFromLink(url).catch((thrown: unknown) => {
    if (["mcp-bad-url", "address-not-accepted"].includes(failureOf(thrown).code)) throw thrown;
  });
}

function changesModel({ endpoint, model }: SetupLink, present: ModelChoice | undefined): boolean {
  if (endpoint === undefined) return false;
  return (
    present?.kind !== "endpoint" ||
    present.baseUrl !== endpoint.replace(/\/$/, "") ||
    present.modelId !== model
  );
}
