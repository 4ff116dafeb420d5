// OpenTelemetry's spans, as OTLP, Tempo, Jaeger, Phoenix and the SDKs' console exporters write them.
import { asText, instantOf, numberOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import type { Step } from "./model-call.ts";

export interface Span extends Pick<Step, "traceId" | "id" | "parentId" | "startedAt" | "endedAt" | "error"> {
  name: string;
  /** Nested at the dots of their names. A list is an object whose keys are its indexes. */
  attributes: JsonObject;
  events: { name: string; attributes: JsonObject }[];
}

/** Longer names are no convention's. */
const MAX_NAME_PARTS = 12;

export function* spansIn(value: unknown): Generator<Span> {
  if (typeof value !== "object" || value === null) return;
  const record = objectOf(value);
  const context = objectOf(record.context ?? record.spanContext);
  const traceId = record.traceId ?? record.traceID ?? record.trace_id ?? context.trace_id ?? context.traceId;
  const id =
    record.spanId ?? record.spanID ?? record.span_id ?? context.span_id ?? context.spanId ?? record.id;
  const attributes = record.attributes ?? record.span_attributes ?? record.tags;
  if (traceId && id && attributes)
    yield { traceId, id, ...readSpan(record), attributes: attributesOf(attributes) };
  for (const inner of Object.values(value)) if (inner !== attributes) yield* spansIn(inner);
}

function readSpan(span: JsonObject): Omit<Span, "traceId" | "id" | "attributes"> {
  const status = objectOf(span.status);
  const hasFailed = /^2$|error/i.test(asText(status.code ?? status.status_code ?? span.status_code));
  const startedAt = timeOf(
    span.startTimeUnixNano ?? span.start_time_unix_nano ?? span.start_time ?? span.startTime,
  );
  // Jaeger's is in microseconds.
  const duration = numberOf(span.duration);
  return {
    name: asText(span.name ?? span.operationName),
    parentId:
      span.parentSpanId ??
      span.parent_span_id ??
      span.parent_id ??
      objectOf(span.parentSpanContext).spanId ??
      objectsIn(span.references)[0]?.spanID,
    startedAt,
    endedAt:
      timeOf(span.endTimeUnixNano ?? span.end_time_unix_nano ?? span.end_time ?? span.endTime) ??
      (startedAt && duration ? instantOf(startedAt + duration / 1000) : undefined),
    error: hasFailed ? asText(status.message ?? status.description ?? span.status_message) : undefined,
    events: objectsIn(span.events).map(({ name, attributes }) => ({
      name: asText(name),
      attributes: attributesOf(attributes),
    })),
  };
}

/** Epoch milliseconds, from a date, or from a count of nano-, micro- or milliseconds. */
function timeOf(value: unknown): number | undefined {
  const count = numberOf(value);
  if (count === undefined) return instantOf(value);
  return instantOf(count / (count > 1e17 ? 1e6 : count > 1e14 ? 1e3 : 1));
}

export function attributesOf(written: unknown): JsonObject {
  const pairs = Array.isArray(written) ? objectsIn(written).map(pairOf) : Object.entries(objectOf(written));
  const root: JsonObject = {};
  for (const [name, value] of pairs) {
    const path = name.split(".", MAX_NAME_PARTS);
    const last = path.pop() ?? "";
    if (name.includes("__proto__")) continue;
    const holder = path.reduce((outer, key): JsonObject => {
      const inner = Object.hasOwn(outer, key) ? outer[key] : undefined;
      return isJsonObject(inner) ? inner : (outer[key] = {});
    }, root);
    if (!isJsonObject(holder[last])) holder[last] = value;
  }
  return root;
}

function pairOf({ key, value }: JsonObject): [string, unknown] {
  return [stringOf(key) ?? "", valueOf(value)];
}

/** OTLP wraps a value in an object that names its type. */
function valueOf(wrapped: unknown): unknown {
  if (!isJsonObject(wrapped)) return wrapped;
  const [[type, value] = [""]] = Object.entries(wrapped);
  const values = objectsIn(objectOf(value).values);
  if (type.startsWith("array")) return values.map(valueOf);
  return type.startsWith("kvlist") ? Object.fromEntries(values.map(pairOf)) : value;
}
