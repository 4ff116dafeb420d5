import type { ModelRequest } from "../agent/model-request.ts";
import type { Api, WriteContext, WrittenRequest } from "./api.ts";
import { COMMON_QUIRKS } from "./common-quirks.ts";
import type { ApiName } from "./index.ts";
import { plainerSchemas } from "./plainer-schemas.ts";
import type { Change, Quirk } from "./quirk.ts";
import { wellFormedJson } from "./request-body.ts";

/** A request with its quirks applied. */
export interface AdjustedRequest extends WrittenRequest {
  request: ModelRequest;
  /** The bytes to send. */
  text: string;
}

/** Writes requests in our place, and holds them to one API. */
export interface RequestWriter {
  api: ApiName;
  /** In place of the API's own. */
  headers?: Record<string, string>;
  write: (request: ModelRequest, context: WriteContext, quirks: readonly Quirk[]) => AdjustedRequest;
}

const ESSENTIAL_FIELDS = ["model", "stream", "tools"];

/** In the order in which they are tried. An error about a schema quotes parameters, which may look like anything. */
function changesOf(api: Api): Map<string, Change> {
  return new Map(Object.entries({ "plainer-schemas": plainerSchemas, ...api.quirks, ...COMMON_QUIRKS }));
}

export function writeAdjusted(
  api: Api,
  given: ModelRequest,
  context: WriteContext,
  quirks: readonly Quirk[],
): AdjustedRequest {
  const changes = changesOf(api);
  const request = quirks.reduce(
    (sofar, quirk) => changes.get(quirk.change)?.onRequest?.(sofar, quirk) ?? sofar,
    given,
  );
  const written = api.writeRequest(request, context);
  const body = quirks.reduce(
    (sofar, quirk) => changes.get(quirk.change)?.onBody?.(sofar, quirk) ?? sofar,
    written.body,
  );
  return { ...written, request, body, text: wellFormedJson(body) };
}

/** The changes that an error calls for, the most specific first. Some may leave the request as it is. */
export function quirksFor(api: Api, error: string, { request, body }: AdjustedRequest): Quirk[] {
  const essential = [...ESSENTIAL_FIELDS, ...api.essentialFields];
  const optionalFields = Object.keys(body).filter(
    (field) => body[field] !== undefined && !essential.includes(field),
  );
  return [...changesOf(api)]
    .filter(([, { when }]) => when.every((pattern) => pattern.test(error)))
    .flatMap(([change, row]) =>
      (row.details?.(error, { request, body, optionalFields }) ?? [{}]).map((details) => ({
        change,
        ...details,
      })),
    );
}

export function withQuirk(api: Api, quirks: readonly Quirk[], added: Quirk): Quirk[] {
  const replaced = changesOf(api).get(added.change)?.replaces ?? [];
  return [...quirks.filter(({ change }) => !replaced.includes(change)), added];
}

/** Those that hold for the model, and not only for one request. */
export function lastingQuirks(api: Api, quirks: readonly Quirk[]): Quirk[] {
  return quirks.filter(({ change }) => !changesOf(api).get(change)?.once);
}

export function describeQuirk(api: Api, quirk: Quirk): string {
  const description = changesOf(api).get(quirk.change)?.description ?? quirk.change;
  return typeof description === "string" ? description : description(quirk);
}
