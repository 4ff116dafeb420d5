import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";

/** A model's address is exported with its conversation, so it may hold no password. */
export function parseModelUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new FailureError({
    code: "bad-model-address",
    message: say`That is not an address from which a model can be downloaded.`,
    remedy: say`Enter a full address that starts with https:// and holds no user name or password.`,
  });
}
