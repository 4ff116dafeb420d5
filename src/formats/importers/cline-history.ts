import { objectsIn } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import type { Importer } from "../capture/capture.ts";

/** Cline's and Roo Code's `api_conversation_history.json`, from the XML era and the native one. */
export const clineHistory: Importer = {
  format: "cline-history",
  label: say`Read from a Cline or Roo Code history.`,
  read: (source) =>
    source
      .literals()
      .map(({ value }) => objectsIn(value))
      .filter((messages) => messages.some(isClines))
      .map((messages) => ({ request: { messages } })),
};

function isClines({ role, content, modelInfo }: JsonObject): boolean {
  const wrapped = objectsIn(content).some(
    ({ text }) => typeof text === "string" && /^<(?:task|environment_details)>/.test(text),
  );
  return role !== undefined && (wrapped || modelInfo !== undefined);
}
