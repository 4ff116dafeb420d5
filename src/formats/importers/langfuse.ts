import { asText, instantOf, numberAt, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { Usage } from "../../agent/model.ts";
import { say } from "../../agent/say.ts";
import { readFigures } from "../../apis/figures.ts";
import type { Importer } from "../capture/capture.ts";
import { decoded } from "../capture/find-lists.ts";
import type { Thread } from "../capture/thread.ts";
import { stepOf } from "../traces/conventions.ts";
import { foldSteps } from "../traces/fold-steps.ts";
import type { Step } from "../traces/model-call.ts";
import { attributesOf } from "../traces/spans.ts";

const COUNTS = {
  inputTokens: ["usageDetails.input", "usage_details.input", "usage.input", "inputUsage", "promptTokens"],
  outputTokens: [
    "usageDetails.output",
    "usage_details.output",
    "usage.output",
    "outputUsage",
    "completionTokens",
  ],
  cacheReadTokens: [
    "usageDetails.input_cache_read",
    "usageDetails.input_cached_tokens",
    "usageDetails.cache_read_input_tokens",
  ],
  cacheWriteTokens: ["usageDetails.input_cache_creation", "usageDetails.cache_creation_input_tokens"],
  reasoningTokens: ["usageDetails.output_reasoning", "usageDetails.output_reasoning_tokens"],
  cost: ["costDetails.total", "calculatedTotalCost"],
};

/** A trace as Langfuse's page downloads it or its API gives it, or a list of observations. */
export const langfuse: Importer<Thread> = {
  format: "langfuse",
  label: say`Read from a Langfuse trace.`,
  read: (source, omit) =>
    foldSteps(
      source
        .literals()
        .flatMap(({ value }) => observationsIn(value))
        .map(readObservation),
      omit,
    ),
};

export function observationsIn(value: unknown): JsonObject[] {
  return objectsIn([value].flat()).flatMap((record) => {
    const isObservation =
      record.type && (record.traceId ?? record.trace_id) && (record.startTime ?? record.start_time);
    return isObservation ? [record] : observationsIn(record.observations ?? record.data ?? record.trace);
  });
}

function readObservation(observation: JsonObject): Step {
  const { type, id, name, input, output, model, level } = observation;
  const placed = {
    id,
    traceId: observation.traceId ?? observation.trace_id,
    parentId: observation.parentObservationId ?? observation.parent_observation_id,
    startedAt: instantOf(observation.startTime ?? observation.start_time),
    endedAt: instantOf(observation.endTime ?? observation.end_time),
    error: level === "ERROR" ? asText(observation.statusMessage ?? observation.status_message) : undefined,
  };
  // One that came as a span keeps the attributes that Langfuse has no field for.
  const metadata = objectOf(decoded(observation.metadata));
  const span = stepOf({
    ...placed,
    name: asText(name),
    attributes: attributesOf(metadata.attributes),
    events: [],
  });
  const isModel = type === "GENERATION";
  return {
    ...span,
    kind: isModel ? "model" : type === "TOOL" || span.kind === "tool" ? "tool" : "other",
    input: (isModel ? span.input : undefined) ?? input,
    output: (isModel ? span.output : undefined) ?? output,
    tools: span.tools ?? metadata.tools,
    toolName: span.toolName ?? stringOf(name),
    modelId: stringOf(model) ?? span.modelId,
    usage: usageOf(observation),
  };
}

/** Cached and reasoning tokens are counted apart in newer traces, which the total shows. */
function usageOf(observation: JsonObject): Usage | undefined {
  const usage = readFigures(observation, COUNTS);
  if (!usage) return undefined;
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, reasoningTokens = 0 } = usage;
  const cached = cacheReadTokens + cacheWriteTokens;
  const apart = (numberAt(observation, ["usageDetails.total"]) ?? 0) - inputTokens - outputTokens;
  const cachedApart = apart >= cached ? cached : 0;
  return {
    ...usage,
    inputTokens: inputTokens + cachedApart,
    outputTokens: outputTokens + (apart - cachedApart >= reasoningTokens ? reasoningTokens : 0),
  };
}
