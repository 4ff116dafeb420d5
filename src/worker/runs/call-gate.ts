import type { Notice } from "../../agent/failure.ts";
import type { Clearance } from "../../agent/loop/run-options.ts";
import { say } from "../../agent/say.ts";
import type { Settings } from "../../agent/settings.ts";
import { toolKey } from "../../agent/tool.ts";
import { childController } from "../../agent/until-aborted.ts";
import type { AvailableTool, Host } from "../host.ts";
import type { ApprovalRequest } from "../pending.ts";
import reviewsFeature from "../tools/reviews.ts";
import type { ActiveRun } from "./begin-run.ts";
import { whyWithheld } from "./plan-turn.ts";

/** A call that a model has made, with its tool as it was when the request went out. */
export interface ProposedCall {
  entry: AvailableTool;
  input: unknown;
  /** The conversation's own settings at that time. */
  settings: Settings;
}

/** What a call would do if it ran now. */
interface Prospect {
  entry: AvailableTool;
  change: ApprovalRequest["change"];
}

type Outlook = Prospect | { withdrawn: Notice };

const WITHDRAWALS = {
  "switched-off": (key: string) => say`${key} was not run, because the user switched it off.`,
  "plan-mode": (key: string) => say`${key} was not run, because the user switched to Plan mode.`,
  gone: (key: string) => say`${key} was not run, because it is no longer available.`,
};

/**
 * Decides whether one call runs. Minutes can pass between a request and its calls, so the switches, the
 * approval, the script and the file are read again here, and an approval holds only for what its card showed.
 */
export class CallGate {
  readonly #host: Host;
  readonly #run: ActiveRun;
  readonly #call: ProposedCall;
  /** The card or the column in which the question appears. */
  readonly #toolCallId: string;

  constructor(host: Host, run: ActiveRun, call: ProposedCall, toolCallId: string) {
    this.#host = host;
    this.#run = run;
    this.#call = call;
    this.#toolCallId = toolCallId;
  }

  /** With `insists`, the user is asked even about a tool that they always allow. */
  async clear({ insists = false } = {}): Promise<Clearance> {
    const { approvals } = this.#host.profile;
    for (let isAskedAgain = false; ; isAskedAgain = true) {
      const shown = await this.#look();
      if ("withdrawn" in shown) return shown;
      const { asks, grantKey, tool } = shown.entry;
      const canAlwaysAllow = !insists && asks !== "always";
      const choice = canAlwaysAllow && !isAskedAgain ? await approvals.get(grantKey) : "ask";
      if (choice === "allow" || (choice === undefined && asks === "no")) return { execute: tool.execute };

      const answer = await this.#ask(shown, { canAlwaysAllow, isAskedAgain });
      if (!answer) continue;
      const { always, ...approval } = answer;
      if (!approval.approved) return { approval };
      const now = await this.#look();
      if (!isSame(shown, now)) continue;
      if (always && canAlwaysAllow) await approvals.put(grantKey, "allow");
      return { approval, tellsOfEdit: true, execute: now.entry.tool.execute };
    }
  }

  async #look(): Promise<Outlook> {
    const { entry: offered, settings: earlier } = this.#call;
    const { conversation } = this.#run;
    const entry = offered.current ? await offered.current(conversation.header.settings) : offered;
    const change = await entry?.preview?.(this.#call.input);
    // One turn may be offered a tool that the conversation has off, so only a later change withdraws it.
    const withheld = whyWithheld(offered, conversation.header.settings);
    const reason = withheld === whyWithheld(offered, earlier) ? undefined : withheld;
    if (entry && !reason) return { entry, change };
    const message = WITHDRAWALS[reason ?? "gone"](toolKey(offered.tool));
    return { withdrawn: { code: "call-withdrawn", message } };
  }

  /** Takes the card back, and gives `undefined`, as soon as what it shows is out of date. */
  async #ask(shown: Prospect, terms: Pick<ApprovalRequest, "canAlwaysAllow" | "isAskedAgain">) {
    const { conversation, signal } = this.#run;
    const { entry, change } = shown;
    const { name: toolName, server, inputSchema } = entry.tool;
    const request = {
      toolName,
      server,
      inputSchema,
      input: this.#call.input,
      script: entry.script,
      change,
      ...terms,
    };
    const { controller: card, release } = childController(signal);
    const place = { conversationId: conversation.id, toolCallId: this.#toolCallId, signal: card.signal };
    const stopWatching = conversation.onToolScopeChange(() => {
      void this.#look().then((now) => isSame(shown, now) || card.abort());
    });
    try {
      return await this.#host
        .feature(reviewsFeature)
        .during(entry, (reviewId) => this.#host.ask("approval", { ...request, reviewId }, place));
    } catch {
      signal.throwIfAborted();
      return undefined;
    } finally {
      stopWatching();
      release();
    }
  }
}

function isSame(shown: Prospect, now: Outlook): now is Prospect {
  if ("withdrawn" in now) return false;
  const [was, is] = [shown.change, now.change];
  return (
    shown.entry.grantKey === now.entry.grantKey && was?.before === is?.before && was?.after === is?.after
  );
}
