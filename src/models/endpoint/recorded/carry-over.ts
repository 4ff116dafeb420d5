import { objectOf } from "../../../agent/fields.ts";
import { parseJson, sortedJson } from "../../../agent/json.ts";
import type { ModelRequest } from "../../../agent/model-request.ts";
import { type AdjustedRequest, writeAdjusted } from "../../../apis/adjust.ts";
import type { Api, WriteContext } from "../../../apis/api.ts";
import { APIS } from "../../../apis/index.ts";
import type { Quirk } from "../../../apis/quirk.ts";
import type { RecordedRequest } from "./recorded-request.ts";

/** Writes a recorded turn for another API than its own, with all that this API has a place for. */
export function carryOver(
  recorded: RecordedRequest,
  api: Api,
  wanted: ModelRequest,
  context: WriteContext,
  quirks: readonly Quirk[],
): AdjustedRequest {
  const { body, counterpart } = recorded;
  const source = APIS[recorded.api];
  const sent = source.readRequest(body);
  const sentTools = new Map(sent.tools.map((tool) => [tool.name, tool]));
  const schemas = new Map(counterpart.request.tools.map((tool) => [tool.name, sortedJson(tool.parameters)]));
  const tools = wanted.tools.map((tool) => {
    const own = sentTools.get(tool.name);
    if (!own || schemas.get(tool.name) !== sortedJson(tool.parameters)) return tool;
    const entry = objectOf(parseJson(own.json));
    const { strict } = objectOf(entry.function ?? entry);
    return {
      ...tool,
      ...(Object.keys(own.parameters).length > 0 && { parameters: own.parameters }),
      ...(typeof strict === "boolean" && { strict }),
    };
  });

  const shared = source.layout.sharedFields.filter(
    (name) => name in body && api.layout.sharedFields.includes(name),
  );
  const sampling = {
    // A conversation that an earlier release imported has no effort in its settings.
    ...(!counterpart.sampling.reasoningEffort && { reasoningEffort: sent.sampling.reasoningEffort }),
    ...context.sampling,
    extraBody: {
      ...Object.fromEntries(shared.map((name) => [name, body[name]])),
      ...context.sampling.extraBody,
    },
  };
  const request = { ...wanted, tools, parallelCalls: sent.parallelCalls };
  return writeAdjusted(api, request, { ...context, sampling }, quirks);
}
