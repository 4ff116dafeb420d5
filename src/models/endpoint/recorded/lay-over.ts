import { isJsonObject, type JsonObject, sortedJson, withoutUndefined } from "../../../agent/json.ts";
import type { ModelRequest } from "../../../agent/model-request.ts";
import { type AdjustedRequest, writeAdjusted } from "../../../apis/adjust.ts";
import type { Api, WriteContext } from "../../../apis/api.ts";
import { APIS } from "../../../apis/index.ts";
import type { Quirk } from "../../../apis/quirk.ts";
import { withHistory, withSystemPrompt } from "./history.ts";
import { inOriginalSpelling } from "./json-text.ts";
import type { RecordedRequest } from "./recorded-request.ts";
import { withTools } from "./tools.ts";

/**
 * A recorded body with the user's changes, and nothing else, laid over it. It is a three-way merge: we write
 * the recorded turn and the wanted one in our own way, and whatever differs between those two is changed in
 * the recorded body. With no change, the text is the recorded one.
 */
export function layOver(
  recorded: RecordedRequest,
  wanted: ModelRequest,
  context: WriteContext,
  quirks: readonly Quirk[] = [],
): AdjustedRequest {
  const api = APIS[recorded.api];
  const { request: base, sampling: baseSampling } = recorded.counterpart;
  const { extraBody = {}, ...sampling } = context.sampling;
  const request = { ...wanted, toolChoice: wanted.toolChoice ?? withoutForce(base.toolChoice) };
  const before = api.writeRequest(base, { ...context, sampling: baseSampling, grammar: undefined }).body;
  const { body: after, prefix, lostReasoning } = api.writeRequest(request, { ...context, sampling });
  const adjusted =
    quirks.length > 0 ? writeAdjusted(api, request, { ...context, sampling }, quirks).body : after;

  const { body: grown, isRewritten } = withHistory(
    api,
    withFields(api, recorded.body, { before, after, adjusted }),
    before,
    after,
    recorded.hasLooseEntries,
  );
  const versions = { base, request, after, isRewritten };
  let body = withTools(api, withSystemPrompt(api, grown, versions), versions);
  // There, `null` takes a field out.
  for (const [name, value] of Object.entries(extraBody)) body = { ...body, [name]: value ?? undefined };
  body = withoutUndefined(body);

  const keptHistory = body[api.layout.history] === recorded.body[api.layout.history];
  const text = inOriginalSpelling(body, recorded);
  return { request, body, text, prefix, lostReasoning: !keptHistory && lostReasoning === true };
}

/** A call that was forced on one turn is not forced on those that follow. */
function withoutForce(choice: ModelRequest["toolChoice"]): ModelRequest["toolChoice"] {
  return choice === undefined || choice === "none" ? choice : "auto";
}

/** A field keeps its recorded spelling. A new one is spelt as in `adjusted`, which the endpoint is known to take. */
function withFields(
  { layout }: Api,
  original: JsonObject,
  { before, after, adjusted }: Record<"before" | "after" | "adjusted", JsonObject>,
): JsonObject {
  const body: JsonObject = { ...original, model: after.model };
  for (const name of Object.keys({ ...before, ...after })) {
    if ([layout.history, layout.system, "tools"].includes(name)) continue;
    const other = layout.otherSpellings?.[name];
    const field = other && (other in original || (other in adjusted && !(name in original))) ? other : name;
    body[field] = merge(body[field], before[name], after[name]);
  }
  return body;
}

/** Inside an object too, only what has changed is touched: a new effort keeps the recorded `summary`. */
function merge(original: unknown, before: unknown, after: unknown): unknown {
  if (sortedJson(before) === sortedJson(after)) return original;
  if (!isJsonObject(original) || !isJsonObject(after)) return after;
  if (!isJsonObject(before)) return original.type === after.type ? { ...original, ...after } : after;
  const changed = Object.keys({ ...before, ...after }).map(
    (key) => [key, merge(original[key], before[key], after[key])] as const,
  );
  return withoutUndefined({ ...original, ...Object.fromEntries(changed) });
}
