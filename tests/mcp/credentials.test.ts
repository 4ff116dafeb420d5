import { afterEach, expect, test } from "vitest";
import { connectMcp } from "../../src/library/connect-mcp.ts";
import { ServerConnection } from "../../src/mcp/connection.ts";
import { serverTools } from "../../src/mcp/server-tools.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { startGuarded } from "../support/guarded-server.ts";
import { serveHttp } from "../support/loopback-http.ts";
import { startModern } from "../support/modern-server.ts";
import { keptInMemory, signInAsAsked } from "../support/sign-in-user.ts";
import { callTool, openServer } from "./open-server.ts";

afterEach(cleanUp);

async function openGuarded(headers?: Record<string, string>) {
  const server = await startGuarded();
  const connection = new ServerConnection(
    { name: "library", url: server.url, headers },
    { signIn: keptInMemory() },
  );
  onCleanup(() => connection.close());
  await connection.refresh();
  return { server, connection, count: () => callTool(serverTools(connection), "count") };
}

test("a sign-in opens the server, and an expired token is refreshed without the user", async () => {
  const { server, connection, count } = await openGuarded();
  expect(connection.state.failure?.code).toBe("mcp-sign-in-needed");
  await signInAsAsked(connection);
  server.accessTokens.clear();
  expect((await count()).isError).toBe(false);
  expect(server.grants).toEqual(["authorization_code", "refresh_token"]);
});

test("calls that meet an expired token together spend its refresh token once", async () => {
  const { server, connection, count } = await openGuarded();
  await signInAsAsked(connection);
  server.accessTokens.clear();
  expect(await Promise.all([count(), count(), count()])).toMatchObject(Array(3).fill({ isError: false }));
  expect(connection.state.failure).toBeUndefined();
});

test("a revoked sign-in is asked for again", async () => {
  const { server, connection, count } = await openGuarded();
  await signInAsAsked(connection);
  server.accessTokens.clear();
  server.refreshTokens.clear();
  expect(await count()).toMatchObject({ isError: true, output: expect.stringContaining("sign in") });
  expect(await signInAsAsked(connection)).toBe(true);
  expect((await count()).isError).toBe(false);
});

test("a callback with another state is not redeemed", async () => {
  const { server, connection } = await openGuarded();
  const callback = new URLSearchParams({ code: "other", state: "other" });
  expect(connection.awaitsSignIn(callback)).toBe(false);
  await connection.finishSignIn(callback);
  expect(server.issuer.requests.map(({ path }) => path)).not.toContain("/token");
});

test("a sign-in that the user turns down says so", async () => {
  const { connection } = await openGuarded();
  const state = new URL(connection.state.signInUrl ?? "").searchParams.get("state") ?? "";
  await connection.finishSignIn(new URLSearchParams({ state, error: "access_denied" }));
  expect(connection.state.failure).toMatchObject({
    code: "mcp-sign-in-failed",
    detail: expect.stringContaining("access_denied"),
  });
});

test("custom headers go to the server, and not to its authorization server", async () => {
  const { server, connection } = await openGuarded({ "X-Tenant": "tenant-secret" });
  await signInAsAsked(connection);
  expect(new Set(server.requests.map(({ headers }) => headers["x-tenant"]))).toEqual(
    new Set(["tenant-secret"]),
  );
  expect(server.issuer.requests).not.toEqual([]);
  expect(JSON.stringify(server.issuer.requests)).not.toContain("tenant-secret");
});

test("a refused token starts no sign-in", async () => {
  const { server, connection } = await openGuarded({ Authorization: "Bearer outdated" });
  expect(connection.state.failure?.code).toBe("mcp-unauthorized");
  expect(server.issuer.requests).toEqual([]);
});

test("a server that wants a key and knows no OAuth is said to refuse access", async () => {
  const { url } = await serveHttp((request, response) =>
    response.writeHead(request.url === "/mcp" ? 401 : 404).end(),
  );
  const connection = new ServerConnection({ name: "test", url }, { signIn: keptInMemory() });
  onCleanup(() => connection.close());
  expect((await connection.refresh()).failure?.code).toBe("mcp-unauthorized");
});

test("a credential that the server quotes stays out of the failure", async () => {
  const { url } = await serveHttp((request, response) =>
    response.writeHead(403).end(`Bad key ${String(request.headers["x-key"])}`),
  );
  const connecting = connectMcp({ name: "test", url, headers: { "X-Key": "key-123456" } });
  await expect(connecting).rejects.toMatchObject({ failure: { detail: "Bad key …" } });
});

test("a redirect is followed within the server's origin, and not to another", async () => {
  const library = await startModern({
    gate: (request, response) =>
      request.url === "/old" && Boolean(response.writeHead(307, { location: "/mcp" }).end()),
  });
  const elsewhere = await serveHttp((_, response) =>
    response.writeHead(307, { location: library.url }).end(),
  );
  await expect(
    connectMcp({ name: "test", url: elsewhere.url, headers: { "X-Key": "secret" } }),
  ).rejects.toMatchObject({ code: "mcp-redirect" });
  expect(library.requests).toEqual([]);
  expect((await openServer({ url: `${library.origin}/old` })).names()).toContain("count");
});
