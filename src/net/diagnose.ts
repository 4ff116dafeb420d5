import { addressSpaceOf } from "./address-space.ts";

/** Why a `fetch` rejected. `pageOrigin` is the origin that a server has to allow. */
export type Diagnosis =
  | { kind: "offline" }
  /** With `prompt`, the user has neither granted nor denied access yet, and the server may simply be down. */
  | { kind: "local-network"; state: "denied" | "prompt" }
  | { kind: "mixed-content" }
  /** `reason` is the system's word for it, such as `ECONNREFUSED`. Browsers give none. */
  | { kind: "unreachable"; reason?: string }
  | { kind: "cors"; pageOrigin: string }
  | { kind: "header-not-allowed"; pageOrigin: string; header: string }
  | { kind: "redirect" }
  /** Every probe got through: the fault was temporary, or only error responses lack CORS headers. */
  | { kind: "reachable" };

export interface FailedRequest {
  url: string;
  /** POST unless set. */
  method?: string;
  /** The request's header names. Probes carry made-up values, and so never a credential. */
  headers?: string[];
  /** Headers without which the server does not answer a browser at all. Every probe carries them as they are. */
  fixedHeaders?: Record<string, string>;
  /** What `fetch` threw. */
  error?: unknown;
  signal?: AbortSignal;
}

/** What a diagnosis needs from the browser. `origin` is absent outside a browser. */
export interface Environment {
  origin?: string;
  online: boolean;
  fetch: typeof fetch;
  permission(name: string): Promise<PermissionState | undefined>;
}

const PROBE_TIMEOUT_MS = 4000;

/**
 * A browser reports every cause as the same `TypeError`, so this sends harmless probes to the same
 * address, each more like the real request, until one fails. It never rejects.
 */
export async function diagnose(
  request: FailedRequest,
  environment = currentEnvironment(),
): Promise<Diagnosis> {
  const { origin: pageOrigin } = environment;
  if (pageOrigin === undefined || !URL.canParse(request.url))
    return { kind: "unreachable", reason: systemReason(request.error) };

  const probe = (init: RequestInit) => {
    const signals = [AbortSignal.timeout(PROBE_TIMEOUT_MS), ...(request.signal ? [request.signal] : [])];
    return environment
      .fetch(request.url, {
        ...init,
        cache: "no-store",
        referrerPolicy: "no-referrer",
        signal: AbortSignal.any(signals),
      })
      .then(
        (response) => (void response.body?.cancel().catch(() => {}), response),
        () => undefined,
      );
  };
  if (!(await probe({ mode: "no-cors" })))
    return whyUnreachable(new URL(request.url), pageOrigin, environment);

  const method = request.method ?? "POST";
  const hasBody = method !== "GET" && method !== "HEAD";
  const send = (header?: string) =>
    probe({
      method,
      redirect: "manual",
      headers: {
        ...(hasBody && { "content-type": "application/json" }),
        ...(header && { [header]: "probe" }),
        ...request.fixedHeaders,
      },
      body: hasBody ? "{}" : undefined,
    });
  const plain = await send();
  if (!plain) return { kind: "cors", pageOrigin };
  if (plain.type === "opaqueredirect") return { kind: "redirect" };
  for (const header of request.headers ?? []) {
    if ((hasBody && header.toLowerCase() === "content-type") || (await send(header))) continue;
    return { kind: "header-not-allowed", pageOrigin, header };
  }
  return { kind: "reachable" };
}

async function whyUnreachable(url: URL, pageOrigin: string, environment: Environment): Promise<Diagnosis> {
  const target = addressSpaceOf(url);
  const page = URL.canParse(pageOrigin) ? addressSpaceOf(new URL(pageOrigin)) : "loopback";
  const guarded = target !== "public" && page !== "loopback" && page !== target;
  const state = guarded
    ? ((await environment.permission(target === "loopback" ? "loopback-network" : "local-network")) ??
      (await environment.permission("local-network-access")))
    : undefined;

  if (state === "denied") return { kind: "local-network", state };
  if (pageOrigin.startsWith("https:") && url.protocol === "http:" && target !== "loopback")
    return { kind: "mixed-content" };
  if (state === "prompt") return { kind: "local-network", state };
  return environment.online || target === "loopback" ? { kind: "unreachable" } : { kind: "offline" };
}

/** Node wraps the socket's error in the `cause` of "fetch failed". */
function systemReason(error: unknown): string | undefined {
  const cause = error instanceof Error ? error.cause : undefined;
  if (!(cause instanceof Error)) return undefined;
  return "code" in cause && typeof cause.code === "string" ? cause.code : cause.message;
}

function currentEnvironment(): Environment {
  const { location, navigator } = globalThis as {
    location?: { origin: string };
    navigator?: {
      onLine?: boolean;
      permissions?: { query(descriptor: { name: string }): Promise<{ state: PermissionState }> };
    };
  };
  return {
    origin: location?.origin,
    online: navigator?.onLine !== false,
    fetch: (input, init) => fetch(input, init),
    // A browser rejects the name of a permission that it does not have.
    permission: async (name) => (await navigator?.permissions?.query({ name }).catch(() => undefined))?.state,
  };
}
