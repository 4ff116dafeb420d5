import { objectOf } from "../../agent/fields.ts";
import { say } from "../../agent/say.ts";
import type { Importer } from "../capture/capture.ts";

/** The `ID.messages.json` that the Cline SDK keeps for a session. */
export const clineSdk: Importer = {
  format: "cline-sdk",
  label: say`Read from a Cline SDK session.`,
  read: (source) =>
    source
      .literals()
      .map(({ value }) => objectOf(value))
      .filter(({ sessionId, messages }) => sessionId !== undefined && Array.isArray(messages))
      .map(({ messages, system_prompt }) => ({ request: { messages, system: system_prompt } })),
};
