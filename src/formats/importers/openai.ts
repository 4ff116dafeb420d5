import { asText, objectOf, objectsIn } from "../../agent/fields.ts";
import { isJsonObject } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import { isRequest } from "../../apis/index.ts";
import type { Capture, Importer } from "../capture/capture.ts";

/** A request body or a list of messages; as JSON Lines, one of those or one message on each line. */
export const openai: Importer = {
  format: "openai",
  label: say`Read from OpenAI messages.`,
  read(source) {
    const values = source.literals().map(({ value }) => value);
    const captures = values
      .flatMap((value) => (Array.isArray(value) && !value.some(isMessage) ? value : [value]))
      .flatMap(captureOf);
    const messages = values.filter(isMessage);
    return messages.length > 0 ? [...captures, { request: { messages } }] : captures;
  },
};

function isMessage(value: unknown): boolean {
  return isJsonObject(value) && typeof value.role === "string";
}

function captureOf(value: unknown): Capture[] {
  const record = Array.isArray(value) ? { messages: value } : objectOf(value);
  // A batch file has the request under `body`, and a gateway's log under `request`.
  const request = [record, record.body, record.request]
    .map(objectOf)
    .find(
      (body) => isRequest(body) && (body.messages === undefined || objectsIn(body.messages).some(isMessage)),
    );
  if (!request) return [];
  return [{ request, traffic: record.response == null ? undefined : { response: asText(record.response) } }];
}
