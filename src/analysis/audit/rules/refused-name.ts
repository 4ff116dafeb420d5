import { say } from "../../../agent/say.ts";
import { type AuditRule, pointAt } from "../rule.ts";

export const refusedName: AuditRule =
  () =>
  ({ name }) => {
    if (/^[\w-]{1,64}$/.test(name)) return undefined;
    return {
      severity: "warning",
      message: say`OpenAI and Anthropic refuse this name, so a client has to change it.`,
      remedy: say`Use at most 64 letters, digits, _ and -.`,
      at: pointAt({ path: "name", text: name }),
    };
  };
