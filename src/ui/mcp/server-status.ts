import type { ServerView } from "../../worker/mcp/view.ts";
import { t } from "../i18n/index.ts";
import type { Tone } from "../kit/callout.tsx";

export type Status = "off" | "opening" | "ready" | "sign-in" | "awaiting-bridge" | "failed";

export function statusOf({ enabled, catalog, failure, signInUrl, startCommand }: ServerView): Status {
  if (!enabled) return "off";
  if (signInUrl) return "sign-in";
  if (catalog) return "ready";
  if (!failure) return "opening";
  return startCommand && failure.code === "mcp-unreachable" ? "awaiting-bridge" : "failed";
}

export const STATUSES: Record<Status, { label: () => string; tone: Tone }> = {
  off: { label: () => t`Off`, tone: "neutral" },
  opening: { label: () => t`Opening…`, tone: "neutral" },
  ready: { label: () => t`Ready`, tone: "success" },
  "sign-in": { label: () => t`Needs sign-in`, tone: "warning" },
  "awaiting-bridge": { label: () => t`Not started`, tone: "warning" },
  failed: { label: () => t`Failed`, tone: "danger" },
};

/** Without the query, which may hold a key and would show in every screenshot. */
export function shortAddress(url: string): string {
  if (!URL.canParse(url)) return url;
  const { host, pathname } = new URL(url);
  return host + pathname.replace(/\/$/, "");
}
