import { createHash } from "node:crypto";
import { json, text } from "node:stream/consumers";
import { sendJson, serveHttp } from "./loopback-http.ts";
import { startModern } from "./modern-server.ts";

/** The 2026-07-28 server behind OAuth, with an authorization server of its own origin that checks PKCE. */
export async function startGuarded({ asksConsent = false } = {}) {
  const challenges = new Map<string | null, string | null>();
  const accessTokens = new Set<string | undefined>();
  const refreshTokens = new Set<string | null>();
  /** The grant type of each token that was issued. */
  const grants: (string | null)[] = [];

  function authorize(query: URLSearchParams): URL {
    const code = crypto.randomUUID();
    challenges.set(code, query.get("code_challenge"));
    return new URL(
      `?${new URLSearchParams({ code, state: query.get("state") ?? "" })}`,
      query.get("redirect_uri") ?? "",
    );
  }

  function redeem(form: URLSearchParams): object | undefined {
    const proof = createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url");
    if (!refreshTokens.delete(form.get("refresh_token")) && challenges.get(form.get("code")) !== proof)
      return undefined;
    const tokens = {
      access_token: crypto.randomUUID(),
      refresh_token: crypto.randomUUID(),
      token_type: "Bearer",
    };
    accessTokens.add(`Bearer ${tokens.access_token}`);
    refreshTokens.add(tokens.refresh_token);
    grants.push(form.get("grant_type"));
    return tokens;
  }

  const issuer = await serveHttp(async (request, response) => {
    const { origin, pathname, searchParams } = new URL(request.url ?? "", `http://${request.headers.host}`);
    switch (pathname) {
      case "/.well-known/oauth-authorization-server":
        return sendJson(response, {
          issuer: origin,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          response_types_supported: ["code"],
          code_challenge_methods_supported: ["S256"],
        });
      case "/register":
        return sendJson(response, { ...((await json(request)) as object), client_id: "registered" }, 201);
      case "/authorize": {
        const { href } = authorize(searchParams);
        if (!asksConsent) return response.writeHead(302, { location: href }).end();
        // Real providers send this policy, which cuts the popup off from its opener.
        const headers = { "content-type": "text/html", "cross-origin-opener-policy": "same-origin" };
        return response.writeHead(200, headers).end(`<a href="${href}">Approve</a>`);
      }
      case "/token": {
        const tokens = redeem(new URLSearchParams(await text(request)));
        return sendJson(response, tokens ?? { error: "invalid_grant" }, tokens ? 200 : 400);
      }
      default:
        return response.writeHead(404).end();
    }
  });

  const server = await startModern({
    gate({ url, headers }, response) {
      const origin = `http://${headers.host}`;
      if (url === "/metadata")
        sendJson(response, { resource: `${origin}/mcp`, authorization_servers: [issuer.origin] });
      else if (!accessTokens.has(headers.authorization))
        response
          .writeHead(401, { "www-authenticate": `Bearer resource_metadata="${origin}/metadata"` })
          .end();
      return response.headersSent;
    },
  });
  return { ...server, issuer, grants, accessTokens, refreshTokens };
}
