export type Period = "pinned" | "today" | "week" | "earlier";

/** The heading that a conversation is listed under. Days are the user's own, from midnight. */
export function periodOf(
  { pinned, updatedAt }: { pinned?: boolean; updatedAt: number },
  now = new Date(),
): Period {
  const midnight = (daysAgo: number) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
  if (pinned) return "pinned";
  if (updatedAt >= midnight(0)) return "today";
  return updatedAt >= midnight(7) ? "week" : "earlier";
}
