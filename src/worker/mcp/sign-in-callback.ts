import type { ServerConnection } from "../../mcp/connection.ts";

/** The built worker lies one folder below the page; the development server has the page at its root. */
export const CALLBACK_URL = new URL(`${import.meta.env.DEV ? "/" : "../"}sign-in.html`, location.href).href;

/**
 * Hears from `public/sign-in.js`, and tells it that the answer has found its tab. A channel is used
 * because a cross-origin opener policy, on either side, cuts a popup off from its opener.
 */
export function listenForSignIns(connections: () => ServerConnection[]): void {
  const channel = new BroadcastChannel("wireloupe-sign-in");
  channel.onmessage = ({ data }: MessageEvent<{ query?: string }>) => {
    const callback = new URLSearchParams(data.query);
    const connection = connections().find((candidate) => candidate.awaitsSignIn(callback));
    if (!connection) return;
    channel.postMessage({ received: callback.get("state") });
    void connection.finishSignIn(callback);
  };
}
