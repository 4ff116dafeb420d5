import { objectOf } from "../../../agent/fields.ts";
import { parseJson } from "../../../agent/json.ts";
import { type RequestWriter, writeAdjusted } from "../../../apis/adjust.ts";
import { type ApiName, APIS } from "../../../apis/index.ts";
import { carryOver } from "./carry-over.ts";
import { layOver } from "./lay-over.ts";
import type { RecordedRequest } from "./recorded-request.ts";

/** Writes requests after a recorded one. In its own API no quirk adjusts them. */
export function recordedWriter(recorded: RecordedRequest, api: ApiName): RequestWriter {
  if (api !== recorded.api)
    return {
      api,
      write: (request, context, quirks) => carryOver(recorded, APIS[api], request, context, quirks),
    };
  return {
    api,
    headers: bodyHeaders(api, recorded.headers),
    write: (request, context, quirks) => layOver(recorded, request, context, quirks),
  };
}

/** Sends this very text. If `usual` would write the same, the reply's signed reasoning can go back on later turns. */
export function textWriter(
  text: string,
  usual: Pick<RequestWriter, "api" | "headers"> & Partial<RequestWriter>,
): RequestWriter {
  return {
    ...usual,
    write(request, context, quirks) {
      const written =
        usual.write?.(request, context, quirks) ?? writeAdjusted(APIS[usual.api], request, context, quirks);
      return written.text === text
        ? written
        : { request, text, body: objectOf(parseJson(text)), lostReasoning: false };
    },
  };
}

/** Those of a request's headers that say how its body is meant. A masked value is none that can be sent. */
export function bodyHeaders(api: ApiName, headers: Record<string, string>): Record<string, string> {
  const names = APIS[api].layout.headers ?? [];
  return Object.fromEntries(
    Object.entries(headers).filter(([name, value]) => names.includes(name) && /^[\w.,= -]+$/.test(value)),
  );
}
