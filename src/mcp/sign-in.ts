import {
  StreamableHTTPClientTransport,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import { newId } from "../agent/id.ts";
import { isWebUrl } from "../agent/web-url.ts";
import type { ServerConfig } from "./server-config.ts";

/** What is stored after a sign-in. The SDK records the issuer in both fields, and sends them to no other. */
export interface Grant {
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
}

export interface SignInOptions {
  redirectUrl: string;
  /** Read before every request, so that a token refreshed in another tab is used. */
  load(): Promise<Grant | undefined>;
  save(grant: Grant): Promise<void>;
}

interface PendingAuthorization {
  verifier: string;
  discovery: OAuthDiscoveryState | undefined;
  scope: string | undefined;
}

/** The OAuth code flow with PKCE for one server. The SDK drives it; this keeps its state. */
export class SignIn {
  /** Where to send the user, once a request has been refused. */
  authorizationUrl: string | undefined;
  /** What the search for an authorization server found. Absent while no sign-in is under way. */
  discovered: "issuer" | "nothing" | undefined;
  readonly #server: ServerConfig;
  readonly #options: SignInOptions;
  /** By OAuth `state`. A second 401 while the sign-in window is open adds one, and either may be finished. */
  readonly #pending = new Map<string, PendingAuthorization>();

  constructor(server: ServerConfig, options: SignInOptions) {
    this.#server = server;
    this.#options = options;
  }

  /** Whether a redirect's `state` is one that we issued. The SDK does not check that. */
  awaits(callback: URLSearchParams): boolean {
    return this.#pending.has(callback.get("state") ?? "");
  }

  async finish(callback: URLSearchParams, fetch: FetchLike): Promise<void> {
    const state = callback.get("state") ?? "";
    const authorization = this.#pending.get(state);
    if (!authorization) return;
    this.#pending.delete(state);
    const authProvider = this.provider(authorization);
    await new StreamableHTTPClientTransport(new URL(this.#server.url), { authProvider, fetch }).finishAuth(
      callback,
    );
  }

  /** Discovery is remembered only for finishing an authorization, since a server may change its issuer. */
  provider(finishing?: PendingAuthorization): OAuthClientProvider {
    const { redirectUrl, load, save } = this.#options;
    const update = async (change: Grant) => save({ ...(await load()), ...change });
    const { id, secret } = this.#server.oauthClient ?? {};
    const isDocument = id?.startsWith("https://") && !secret;
    const registered = id && !isDocument ? { client_id: id, client_secret: secret } : undefined;
    let discovery: OAuthDiscoveryState | undefined;
    let verifier = finishing?.verifier ?? "";

    return {
      redirectUrl,
      sdkLogger: {},
      clientMetadataUrl: isDocument ? id : undefined,
      clientMetadata: {
        client_name: "Wireloupe",
        redirect_uris: [redirectUrl],
        grant_types: ["authorization_code", "refresh_token"],
        response_types: ["code"],
        token_endpoint_auth_method: "none",
      },
      state: () => newId(32),
      clientInformation: async () => (await load())?.client ?? registered,
      saveClientInformation: (client) => update({ client }),
      tokens: async () => (await load())?.tokens,
      // RFC 6749, 5.1: a response without a scope grants the one that was asked for.
      saveTokens: async (tokens) => {
        const scope = finishing ? finishing.scope : (await load())?.tokens?.scope;
        await update({ tokens: { scope, ...tokens } });
        this.discovered = undefined;
      },
      codeVerifier: () => verifier,
      saveCodeVerifier: (value) => void (verifier = value),
      discoveryState: () => finishing?.discovery,
      saveDiscoveryState: (value) => {
        discovery = value;
        this.discovered =
          (value.authorizationServerMetadata ?? value.resourceMetadata) ? "issuer" : "nothing";
      },
      redirectToAuthorization: (url) => {
        if (!isWebUrl(url)) throw new Error("The authorization endpoint is not a web address.");
        const { href, searchParams } = url;
        const scope = searchParams.get("scope") ?? undefined;
        this.#pending.set(searchParams.get("state") ?? newId(), { verifier, discovery, scope });
        this.authorizationUrl = href;
      },
      invalidateCredentials: async (what) => {
        if (what === "all") await save({});
        else if (what === "client" || what === "tokens") await update({ [what]: undefined });
      },
    };
  }
}
