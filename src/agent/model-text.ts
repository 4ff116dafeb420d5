import type { ToolResultPart } from "./message.ts";
import type { RequestImage } from "./model-request.ts";
import type { Attachment } from "./tool.ts";
import { whileUnchanged } from "./while-unchanged.ts";

export function paragraphs(...texts: (string | false | undefined)[]): string {
  let joined = "";
  for (const text of texts) if (text) joined = joined ? `${joined}\n\n${text}` : text;
  return joined;
}

export function dataUrlOf({ mediaType, data }: RequestImage): string {
  return `data:${mediaType};base64,${data}`;
}

/** For an API that has no field to mark a result as an error. */
export function markedResult({ text, isError }: { text: string; isError: boolean }): string {
  return isError && !/^error\b/i.test(text) ? `Error: ${text}` : text;
}

/** A result as text, whole. */
export function outputText(output: unknown): string {
  return typeof output === "string" ? output : (JSON.stringify(output) ?? "");
}

/** Every request repeats every result. */
const keptJson = whileUnchanged<string>();

/** The model's copy of a result: capped, and with a mention in place of anything binary. */
export function modelText(result: ToolResultPart): string {
  const { output } = result;
  const write = () => outputText(output);
  const whole = typeof output === "object" ? keptJson(result, output, write) : write();
  const text = result.cappedAt === undefined ? whole : cap(whole, result.cappedAt);
  const mentions = result.attachments?.flatMap(mention) ?? [];
  const edit =
    result.tellsOfEdit &&
    `[The user changed the arguments. The call ran with: ${JSON.stringify(result.editedInput)}]`;
  const shown = [text, ...mentions].filter(Boolean).join("\n") || "(no output)";
  return edit ? `${edit}\n${shown}` : shown;
}

/** The images of these results that a model can be shown. */
export function modelImages(...results: ToolResultPart[]): RequestImage[] {
  const images: RequestImage[] = [];
  for (const { attachments = [] } of results)
    for (const it of attachments)
      if (it.type === "image" && /^image\/(png|jpeg|gif|webp)$/.test(it.mediaType)) images.push(it);
  return images;
}

function cap(text: string, limit: number): string {
  if (text.length <= limit) return text;
  // Providers refuse half a surrogate pair.
  const kept = text.slice(0, limit).replace(/[\uD800-\uDBFF]$/, "");
  return `${kept}\n[Truncated: this is the first ${kept.length} of ${text.length} characters.]`;
}

function mention(attachment: Attachment): string[] {
  if (attachment.type === "structured") return [];
  if (attachment.type === "link")
    return [`[Link: ${[attachment.name, attachment.uri].filter(Boolean).join(" ")}]`];
  const bytes = Math.floor((attachment.data.length * 3) / 4);
  return [`[Attached for the user: ${attachment.mediaType}, about ${bytes} bytes]`];
}
