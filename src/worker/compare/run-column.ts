import type { FileChanges, Message } from "../../agent/message.ts";
import { findingsOf } from "../../analysis/findings/index.ts";
import { turnAt } from "../../analysis/turn-record.ts";
import { filesOf, type Workspace } from "../conversations/workspace.ts";
import type { Host } from "../host.ts";
import type { ActiveRun } from "../runs/begin-run.ts";
import type { Lane } from "../runs/lane.ts";
import { planTurn } from "../runs/plan-turn.ts";
import { ColumnTools } from "./column-tools.ts";
import type { SharedResults } from "./shared-results.ts";
import { variantChanges } from "./variant-settings.ts";
import type { Column } from "./view.ts";

/** What every column of a comparison starts from. */
interface StartingPoint {
  run: ActiveRun;
  /** The branch that every column continues. */
  history: Message[];
  /** The turn that is replayed. */
  turnId?: string;
  shared: SharedResults;
  /** The variants differ in their APIs, so even another agent's turn goes through each one's own. */
  comparesApis: boolean;
}

/** Runs a variant as a branch of the conversation, filling in `column` as it goes. It never rejects. */
export async function runColumn(
  host: Host,
  { run, history, turnId, shared, comparesApis }: StartingPoint,
  lane: Lane,
  column: Column,
): Promise<void> {
  const { conversation } = run;
  const conversationId = conversation.id;
  const { settings: own } = conversation.header;
  let settings = {
    ...own,
    ...variantChanges(own, column.variant),
    ...(comparesApis && { convertsApi: true }),
  };
  const tools = new ColumnTools(host, run, shared, lane.id);
  /** The columns keep the settings that they began with, but which tools may run is the user's to change. */
  function followSwitches(): void {
    const { settings: now } = conversation.header;
    const { tools: switches } = variantChanges(now, { ...column.variant, tools: settings.tools });
    settings = { ...settings, mode: now.mode, userTools: now.userTools, tools: switches ?? {} };
  }
  const branch = () => [...history, ...column.messages];
  const show = () => host.publish("compare", { type: "column", conversationId, column: { ...column } });
  let changes: FileChanges | undefined;
  const workspace: Workspace = {
    files: () => filesOf(branch(), changes),
    write: (path, content) => void (changes = { ...changes, [path]: content }),
  };

  function add(message: Message): void {
    if (tools.settle(message)) column.reused = [...column.reused, message.id];
    column.messages = [...column.messages, message];
    show();
  }

  function noteFindings(): void {
    const all = branch();
    const last = all.findLastIndex((message) => message.role === "assistant");
    const found = findingsOf(turnAt(all, last, conversation.setups))
      .filter(({ title }) => !column.findings.some((known) => known.title === title))
      .map(({ severity, title, explanation }) => ({ severity, title, explanation }));
    column.findings = [...column.findings, ...found];
  }

  const { status, error } = await lane.drive({
    planTurn(grown) {
      followSwitches();
      return planTurn(host, { ...conversation.toolScope(), settings, workspace }, { history: grown, turnId });
    },
    clear: (call, toolCall) => tools.clear(call, toolCall),
    annotate(message) {
      if (message.environment) message.environment.mode = settings.mode;
      if (changes) message.fileChanges = changes;
      changes = undefined;
    },
    onEvent(event) {
      if (event.type === "message-added") add(event.message);
      if (event.type === "turn-finished") noteFindings();
    },
  });
  tools.settle();
  column.status = status;
  if (status === "failed") column.failure = error;
  show();
}
