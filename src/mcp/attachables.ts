import { UriTemplate } from "@modelcontextprotocol/client";
import type { CallOptions } from "./call.ts";
import type { ServerConnection } from "./connection.ts";
import { blocksOf, toAttachedPart, type AttachedPart } from "./content.ts";

/** A resource or prompt that the user attaches to a message. `values` fill its variables or arguments. */
export interface Attachable {
  kind: "resource" | "template" | "prompt";
  /** The URI, the URI template, or the prompt's name. */
  key: string;
  values: Record<string, string>;
}

export function fetchAttachable(
  connection: ServerConnection,
  { kind, key, values }: Attachable,
  options: CallOptions,
): Promise<AttachedPart[]> {
  const given = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ""));
  return connection.request(async (client, callTag, request) => {
    if (kind === "prompt") {
      const { messages } = await client.getPrompt({ ...callTag, name: key, arguments: given }, request);
      const isDialogue = messages.some(({ role }) => role !== "user");
      return messages.map(({ role, content }) => {
        const part = toAttachedPart(content);
        // It all goes into one user message, so a dialogue has to say who speaks.
        return isDialogue && part.type === "text" ? { ...part, text: `${role}: ${part.text}` } : part;
      });
    }
    const uri = kind === "template" ? new UriTemplate(key).expand(given) : key;
    const result = await client.readResource({ ...callTag, uri }, { ...request, cacheMode: "bypass" });
    return blocksOf(result).map(toAttachedPart);
  }, options);
}
