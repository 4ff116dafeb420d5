import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import { parseBaseUrl, urlAt } from "../../models/endpoint/base-url.ts";
import { credentialsInQuery } from "../../models/endpoint/endpoint.ts";
import { fetched } from "../part-missing.ts";
import type { Profile } from "../profile/profile.ts";

export interface Credentials {
  apiKey: string;
  headers: Record<string, string>;
  /** Without it they last until the tab closes or reloads. */
  remember: boolean;
}

/** The one spelling under which an address is stored. It is exported with the settings, so it may hold no key. */
export function addressOf(baseUrl: string): string {
  const url = parseBaseUrl(baseUrl);
  if (credentialsInQuery(url).length === 0) return urlAt(url);
  throw new FailureError({
    code: "invalid-url",
    message: say`The base URL holds a key, which exports would reveal.`,
    remedy: say`Take it out of the address and send it as a key or an Authorization header.`,
  });
}

/** Credentials belong to a whole base URL and not only its origin, since one host can serve many tenants. */
export function credentialStore(profile: Profile) {
  const stored = profile.collection<Credentials>("endpoint-credentials");
  return {
    get: (baseUrl: string): Promise<Credentials | undefined> => stored.get(addressOf(baseUrl)),

    async set(baseUrl: string, credentials: Credentials | undefined): Promise<void> {
      const address = addressOf(baseUrl);
      if (!credentials || (!credentials.apiKey && Object.keys(credentials.headers).length === 0))
        return stored.delete(address);
      const [{ formerKeys }, { secretsOfEndpoint }] = await fetched(
        Promise.all([import("../profile/former-keys.ts"), import("../profile/secrets-of.ts")]),
      );
      await stored.put(address, credentials, { remember: credentials.remember });
      await formerKeys(profile).add(secretsOfEndpoint(credentials));
    },

    async list(): Promise<{ baseUrl: string; remember: boolean }[]> {
      return (await stored.entries()).map(([baseUrl, { remember }]) => ({ baseUrl, remember }));
    },
  };
}
