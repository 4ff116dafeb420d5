import type { Failure } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import type { Diagnosis } from "../net/diagnose.ts";

/** Node's words for a connection that was made, and then broke. */
const BROKEN_SOCKET = ["UND_ERR_SOCKET", "ECONNRESET"];

export function streamCut(name: string): Failure {
  return {
    code: "mcp-stream-cut",
    message: say`The connection to the MCP server ${name} broke before the answer arrived.`,
    remedy: say`The request was not repeated, because it may have taken effect. Check that before trying again.`,
  };
}

/** Turns a diagnosis into a failure. It names only the host, because the path and query may hold a key. */
export function networkFailure(diagnosis: Diagnosis, name: string, url: string): Failure {
  const { host } = new URL(url);
  switch (diagnosis.kind) {
    case "offline":
      return {
        code: "mcp-offline",
        message: say`The MCP server ${name} cannot be reached, because this browser is offline.`,
        remedy: say`Go back online.`,
      };
    case "unreachable":
      if (BROKEN_SOCKET.includes(diagnosis.reason ?? "")) return streamCut(name);
      return {
        code: "mcp-unreachable",
        message: say`The MCP server ${name} is not reachable at ${host}.`,
        remedy: say`Check that it is running, and that the address and port are right.`,
        ...(diagnosis.reason && { detail: diagnosis.reason }),
      };
    case "local-network":
      return {
        code: "mcp-local-network",
        message: say`The browser needs your permission before this site can reach ${host} on your local network.`,
        remedy: say`Grant local network access in the site's settings, left of the address bar, and check that the server is running.`,
      };
    case "mixed-content":
      return {
        code: "mcp-mixed-content",
        message: say`This page is served over https, so the browser blocks plain http to ${host} as mixed content.`,
        remedy: say`Serve it over https, or reach it through a bridge on this computer.`,
      };
    case "cors":
      return {
        code: "mcp-cors",
        message: say`${host} is up, but sends no CORS headers for this page, so the browser blocks it.`,
        remedy: say`Have it answer OPTIONS and send Access-Control-Allow-Origin: ${diagnosis.pageOrigin}, or reach it through a bridge.`,
      };
    case "header-not-allowed": {
      const header = diagnosis.header.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
      return {
        code: "mcp-header-not-allowed",
        message: say`The CORS settings of ${host} do not allow the header ${header}.`,
        remedy: say`Add ${header} to its Access-Control-Allow-Headers, or have it echo the headers that are asked for.`,
      };
    }
    case "redirect":
      return {
        code: "mcp-redirect",
        message: say`${host} answers with a redirect that the browser cannot follow.`,
        remedy: say`Use the final address. Often it differs by a trailing slash.`,
      };
    case "reachable":
      return {
        code: "mcp-request-failed",
        message: say`A request to ${host} failed, although the server is up.`,
        remedy: say`A call may have taken effect all the same. If it keeps failing, check that the server's error responses carry CORS headers too.`,
      };
  }
}
