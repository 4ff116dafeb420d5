import type { Failure } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import { shellQuote } from "../../agent/shell-quote.ts";
import { addressSpaceOf } from "../../net/address-space.ts";
import { diagnose, type Diagnosis } from "../../net/diagnose.ts";
import { urlAt } from "./base-url.ts";
import type { Endpoint } from "./endpoint.ts";

interface LocalServer {
  start: string;
  /** Starts the server so that a page on this origin may use it. */
  allow(origin: string): string;
}

const LOCAL_SERVERS: Record<string, LocalServer> = {
  ollama: { start: "ollama serve", allow: (origin) => `OLLAMA_ORIGINS=${shellQuote(origin)} ollama serve` },
  lmstudio: { start: "lms server start --cors", allow: () => "lms server start --cors" },
  vllm: {
    start: "vllm serve MODEL",
    allow: (origin) => `vllm serve MODEL --allowed-origins ${shellQuote(JSON.stringify([origin]))}`,
  },
  llamacpp: {
    start: "llama-server -m MODEL.gguf",
    allow: (origin) => `llama-server -m MODEL.gguf --cors-origins ${shellQuote(origin)}`,
  },
};

/** Node's words for a connection that was there, or nearly. */
const PASSING = /^(ECONNRESET|EPIPE|ETIMEDOUT|EAI_AGAIN|UND_ERR_(SOCKET|CLOSED))$/;

/** Why `fetch` rejected. It probes the model list, so that no probe can start a completion. */
export async function explainUnreachable(
  endpoint: Endpoint,
  error: unknown,
  signal: AbortSignal,
): Promise<Failure> {
  const { preset } = endpoint;
  const headers = [...Object.keys(endpoint.headers), "content-type"];
  const url = urlAt(new URL(endpoint.base.pathname, endpoint.base), "/models");
  return explainDiagnosis(
    endpoint,
    await diagnose({ url, method: "GET", headers, fixedHeaders: preset?.headers, error, signal }),
  );
}

export function explainDiagnosis(endpoint: Endpoint, diagnosis: Diagnosis): Failure {
  const { host } = endpoint.base;
  switch (diagnosis.kind) {
    case "offline":
      return {
        code: "offline",
        message: say`This device is offline, so ${host} cannot be reached.`,
        remedy: say`Reconnect, or choose a model that runs on this device.`,
      };
    case "local-network":
      return {
        code: "local-network",
        message:
          diagnosis.state === "denied"
            ? say`The browser does not let this page reach ${host}: local network access is blocked.`
            : say`${host} did not answer, and the browser has not yet let this page reach your local network.`,
        remedy: say`Allow local network access in the site settings beside the address bar, and check that the server is running.`,
      };
    case "mixed-content":
      return {
        code: "mixed-content",
        message: say`This page uses https, so the browser blocks plain http to ${host} as mixed content.`,
        remedy: say`Serve the endpoint over https, forward it to localhost, or run this page on your own machine.`,
      };
    case "cors":
      return corsFailure(endpoint, diagnosis.pageOrigin);
    case "header-not-allowed":
      return {
        code: "header-not-allowed",
        message: say`${host} is running, but its CORS rules do not allow the header "${diagnosis.header}".`,
        remedy: say`Stop sending that header, or add it to the server's Access-Control-Allow-Headers.`,
      };
    case "redirect":
      return {
        code: "redirected",
        message: say`${host} redirects the request. It was not followed, so that your key and messages go nowhere else.`,
        remedy: say`Use the address that it redirects to as the base URL.`,
      };
    case "reachable":
      return {
        code: "connection-broken",
        message: say`${host} is running, but the connection broke before it answered.`,
        remedy: say`Retry. If it keeps happening, check the API key and the model: some servers send errors that a browser may not read.`,
      };
    case "unreachable":
      return downFailure(endpoint, diagnosis.reason);
  }
}

function downFailure({ base, preset }: Endpoint, reason: string | undefined): Failure {
  const address = reason ? `${base.host} (${reason})` : base.host;
  if (PASSING.test(reason ?? "")) {
    return {
      code: "connection-broken",
      message: say`The connection to ${address} broke.`,
      remedy: say`Retry.`,
    };
  }
  const message = say`Could not connect to ${address}: the server is down, or the address is wrong.`;
  const server = LOCAL_SERVERS[preset?.id ?? ""];
  if (!preset || !server) {
    return {
      code: "server-down",
      message,
      remedy: say`Check that the server is running, and check the base URL.`,
    };
  }
  return {
    code: "server-down",
    message,
    remedy: say`Start ${preset.label}, and check that it listens on the port in the base URL.`,
    command: server.start,
  };
}

function corsFailure({ base, preset }: Endpoint, origin: string): Failure {
  const message = say`${base.host} is running, but its CORS rules do not let this page (${origin}) read its answers.`;
  const server = LOCAL_SERVERS[preset?.id ?? ""];
  if (preset && server) {
    const remedy = say`Quit ${preset.label} and start it again like this:`;
    return { code: "cors", message, remedy, command: server.allow(origin) };
  }
  if (addressSpaceOf(base) === "public") {
    const remedy = say`Check the API key and the base URL, since some providers send errors without CORS headers. If both are right, this provider needs a proxy that adds them.`;
    return { code: "cors", message, remedy };
  }
  const commands = Object.values(LOCAL_SERVERS).map(({ allow }) => allow(origin));
  const remedy = say`Start the server again so that it allows this origin. For Ollama, LM Studio, vLLM and llama.cpp, in that order:`;
  return { code: "cors", message, remedy, command: commands.join("\n") };
}
