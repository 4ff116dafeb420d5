import { modelView } from "../../agent/compaction.ts";
import { createMessage } from "../../agent/message.ts";
import { promptOf } from "../../agent/turn-plan.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { loadLocal, planTurn } from "./plan-turn.ts";

/** Stands in for the message that is being typed. Whatever is read from here on is wasted. */
const UNWRITTEN = "…";

/** Lets a model in this browser read the next request, up to the message that is being typed. */
export async function readAhead(host: Host, conversation: LoadedConversation): Promise<void> {
  const scope = conversation.toolScope();
  const { model: choice, sampling, constrainCalls, strict } = scope.settings;
  if (choice?.kind !== "web-llm" && choice?.kind !== "gguf") return;
  const [local, { plan }] = await Promise.all([
    host.lazyFeature(loadLocal),
    planTurn(host, scope, { history: conversation.branch() }),
  ]);
  // A run that waits for a tool leaves the engine idle, but will need what is in its cache.
  if (host.conversations.runs.size > 0) return;

  const history = [...conversation.branch(), createMessage("user", [{ type: "text", text: UNWRITTEN }])];
  const { request, grammar } = plan.protocol.encode(modelView(history), promptOf(plan));
  // Without what the protocol wraps around that message.
  const messages = request.messages.with(-1, { role: "user", text: UNWRITTEN });
  await local.readAhead(
    choice,
    { ...request, messages },
    { sampling, grammar, constrainCalls: constrainCalls && !strict },
  );
}
