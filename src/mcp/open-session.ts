import { SdkError, SdkErrorCode, SdkHttpError, UnauthorizedError } from "@modelcontextprotocol/client";
import { FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import { diagnose } from "../net/diagnose.ts";
import { findCause } from "./explain-error.ts";
import { FetchFailed } from "./server-fetch.ts";
import { Session, type SessionKind, type SessionOptions } from "./session.ts";

const OPEN_TIMEOUT_MS = 20_000;
/** A server that is not an SSE server may still accept the GET, and then stay silent. */
const SSE_TIMEOUT_MS = 5000;

/** Tries each kind of session, newest first, until the server accepts one. */
export async function openSession(options: SessionOptions): Promise<Session> {
  const open = async (kind: SessionKind, timeoutMs = OPEN_TIMEOUT_MS) => {
    const session = new Session(kind, options);
    try {
      await session.open(timeoutMs);
      return session;
    } catch (error) {
      await session.close();
      throw session.lacksSessionId(error) ? sessionIdHidden(options.server.name) : error;
    }
  };

  let error: unknown;
  try {
    return await open(options.server.handshakeOnly ? "handshake" : "negotiated");
  } catch (first) {
    error = first;
  }
  // When its version probe fails, the SDK falls back to the handshake on a page, but not in a worker.
  if (error instanceof SdkError && error.code === SdkErrorCode.EraNegotiationFailed) {
    try {
      return await open("handshake");
    } catch (second) {
      if (!(await isOnlyBlockedByHeader(error, second))) error = second;
    }
  }
  if (!maybeOldSse(error)) throw error;
  return open("sse", SSE_TIMEOUT_MS).catch((last: unknown) => {
    throw last instanceof UnauthorizedError ? last : error;
  });
}

/** True when CORS blocked a header of the probe. The handshake's 400 then only means a stateless server. */
async function isOnlyBlockedByHeader(probeError: unknown, handshakeError: unknown): Promise<boolean> {
  const blocked = findCause(probeError, FetchFailed);
  if (!blocked || !(handshakeError instanceof SdkHttpError) || handshakeError.status !== 400) return false;
  return (await diagnose(blocked.request)).kind === "header-not-allowed";
}

function maybeOldSse(error: unknown): boolean {
  return error instanceof SdkHttpError
    ? [400, 404, 405].includes(error.status)
    : error instanceof FetchFailed;
}

function sessionIdHidden(name: string): FailureError {
  return new FailureError({
    code: "mcp-header-not-exposed",
    message: say`The MCP server ${name} needs a session id, but does not let pages read the header Mcp-Session-Id.`,
    remedy: say`Have it send Access-Control-Expose-Headers: Mcp-Session-Id, WWW-Authenticate.`,
  });
}
