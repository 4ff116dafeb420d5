import type { Approval } from "../../agent/loop/run-options.ts";
import type { AvailableTool, Host } from "../host.ts";
import type { PendingPlace } from "../pending.ts";

/** Asks the user about a call, or gives `undefined` if the tool needs no asking. */
export async function approveCall(
  { profile, ask }: Host,
  entry: AvailableTool,
  input: unknown,
  place: PendingPlace & { signal: AbortSignal },
): Promise<Approval | undefined> {
  const { tool, asks, grantKey } = entry;
  const canAlwaysAllow = asks !== "always";
  const choice = canAlwaysAllow ? await profile.approvals.get(grantKey) : "ask";
  if (choice === "allow" || (choice === undefined && asks === "no")) return undefined;

  const request = {
    toolName: tool.name,
    server: tool.server,
    input,
    change: await entry.preview?.(input),
    canAlwaysAllow,
  };
  const { always, ...approval } = await ask("approval", request, place);
  if (always && approval.approved && canAlwaysAllow) await profile.approvals.put(grantKey, "allow");
  return approval;
}
