import {
  InsufficientScopeError,
  OAuthClientFlowError,
  OAuthError,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { describeThrown, FailureError, type Failure } from "../agent/failure.ts";
import { objectOf } from "../agent/fields.ts";
import { parseJson } from "../agent/json.ts";
import { Masker, withoutScheme } from "../agent/masker.ts";
import { say } from "../agent/say.ts";
import { diagnose } from "../net/diagnose.ts";
import { networkFailure } from "./network-failure.ts";
import type { ServerConfig } from "./server-config.ts";
import { FetchFailed, redirected } from "./server-fetch.ts";
import type { SignIn } from "./sign-in.ts";

const MAX_DETAIL = 600;

/** Names the cause of anything that the SDK throws. No credential gets into the result. */
export async function explainError(error: unknown, server: ServerConfig, signIn?: SignIn): Promise<Failure> {
  const known = findCause(error, FailureError);
  if (known) return known.failure;
  const { name } = server;
  const blocked = findCause(error, FetchFailed)?.request;
  const isSdkError = error instanceof SdkError || error instanceof ProtocolError;
  // After a 401 the SDK tries OAuth even if the server offers none. Whatever fails then, the cause is the 401.
  if (signIn?.discovered === "nothing" && !isSdkError && blocked?.url !== new URL(server.url).href)
    return refused(name, 401);
  if (blocked) return networkFailure(await diagnose(blocked), name, blocked.url);

  const said =
    error instanceof SdkHttpError && typeof error.data.text === "string"
      ? error.data.text
      : describeThrown(error);
  const detail = withoutSecrets(said, server).trim().slice(0, MAX_DETAIL);
  return { ...classify(error, name, signIn), ...(detail && { detail }) };
}

function classify(error: unknown, name: string, signIn: SignIn | undefined): Failure {
  if (error instanceof SdkHttpError) {
    const { code, message } = objectOf(objectOf(parseJson(String(error.data.text))).error);
    const isRpcError = error.status === 400 && typeof code === "number" && typeof message === "string";
    return isRpcError
      ? classify(new ProtocolError(code, message), name, signIn)
      : httpFailure(name, error.status);
  }
  if (error instanceof UnauthorizedError || error instanceof InsufficientScopeError)
    return refused(name, 403);
  if (error instanceof ProtocolError)
    return {
      code: "mcp-error",
      message: say`The MCP server ${name} answered with error ${error.code}.`,
      // The Python SDK's `ctx.elicit` needs a session, and fails in these words without one.
      remedy: error.message.includes("no back-channel")
        ? say`The tool asks for input in a way that 2026-07-28 lacks. Keep to the 2025 handshake in the server's settings.`
        : say`Check the request against the server's own words.`,
    };
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
    return {
      code: "mcp-timeout",
      message: say`The MCP server ${name} did not answer in time.`,
      remedy: say`Look at the server's log, and at any proxy that may hold back its stream.`,
    };
  const isSignInError = error instanceof OAuthError || error instanceof OAuthClientFlowError;
  if (isSignInError || (signIn?.discovered && !(error instanceof SdkError)))
    return {
      code: "mcp-sign-in-failed",
      message: say`Signing in to the MCP server ${name} failed.`,
      remedy: say`Try again. If the server registers no clients, give it an OAuth client id or a token in its settings.`,
    };
  return notMcp(say`The answer from ${name} is not valid MCP.`);
}

function httpFailure(name: string, status: number): Failure {
  if (status === 401 || status === 403) return refused(name, status);
  if (status >= 300 && status < 400) return redirected(name).failure;
  if (status >= 500 || status === 429)
    return {
      code: "mcp-server-error",
      message: say`The MCP server ${name} failed with HTTP ${status}.`,
      remedy: say`Look at the server's log, and try again.`,
    };
  return notMcp(say`The address of ${name} answered HTTP ${status} instead of MCP.`);
}

function notMcp(message: string): Failure {
  const remedy = say`Check the address: its path usually ends in /mcp or /sse.`;
  return { code: "mcp-not-mcp", message, remedy };
}

function refused(name: string, status: number): Failure {
  return {
    code: "mcp-unauthorized",
    message: say`The MCP server ${name} refused access (HTTP ${status}).`,
    remedy:
      status === 401
        ? say`Give it a valid bearer token, or the header that it expects.`
        : say`Check that your token or account has the rights it needs, and that the server accepts this page's origin.`,
  };
}

/** Servers do quote the credential that they refuse. */
function withoutSecrets(text: string, { headers = {}, oauthClient, url }: ServerConfig): string {
  const values = [
    ...Object.values(headers),
    oauthClient?.secret ?? "",
    ...new URL(url).searchParams.values(),
  ];
  const masker = new Masker(values.map((value) => [withoutScheme(value), "…"]));
  return masker.mask(text).replace(/\bBearer +[\w.~+/=-]{12,}/g, "Bearer …");
}

export function findCause<Found>(error: unknown, type: new (...args: never[]) => Found): Found | undefined {
  if (error instanceof type) return error;
  return error instanceof Error ? findCause(error.cause, type) : undefined;
}
