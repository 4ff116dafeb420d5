import * as v from "valibot";
import { asText, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import { say } from "../../agent/say.ts";
import { cannedTools } from "../capture/canned-tools.ts";
import type { Source } from "../capture/capture.ts";
import type { ConversationData } from "../conversation.ts";
import { messageSchema } from "../schemas/message.ts";
import { isSnapshot, readSnapshot } from "./read-snapshot.ts";
import { SNAPSHOT_VERSION } from "./snapshot-schema.ts";

const history = v.pipe(v.array(messageSchema), v.nonEmpty());

/** What the library's `agent.snapshot()` gives, or only its messages. */
export function agentSnapshotsIn({ text, literals }: Source): ConversationData[] {
  if (!text.includes('"createdAt"')) return [];
  return literals().flatMap(({ value, flaw }) => {
    const { messages = value, agentId, systemPrompt, tools } = objectOf(value);
    const isOwn = agentId !== undefined || objectsIn(messages).some(({ turn }) => turn);
    if (flaw || isSnapshot(value) || !isOwn || !v.is(history, messages)) return [];
    const data = readSnapshot({ format: "wireloupe", version: SNAPSHOT_VERSION, messages });
    const described = objectsIn(tools).map(({ name, description, inputSchema, server }) => ({
      name: asText(name),
      description: asText(description),
      inputSchema: objectOf(inputSchema),
      ...(stringOf(server) && { server: asText(server) }),
    }));
    const { conversation } = data;
    conversation.settings.systemPrompt = asText(systemPrompt);
    conversation.settings.userTools = cannedTools(described, data.messages);
    conversation.origin = {
      format: "agent-snapshot",
      label: say`Read from an agent's snapshot.`,
      omissions: [],
    };
    return [data];
  });
}
