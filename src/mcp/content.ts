import type { ContentBlock, ReadResourceResult } from "@modelcontextprotocol/client";
import { decodeBase64 } from "../agent/base64.ts";
import type { FilePart, ImagePart, TextPart } from "../agent/message.ts";
import { type Attachment, attachmentTypeOf } from "../agent/tool.ts";
import { unlessThrown } from "../agent/unless-thrown.ts";

/** What a user can put into a message. */
export type AttachedPart = TextPart | ImagePart | FilePart;

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|javascript)(;|$)/;

export function blocksOf({ contents }: ReadResourceResult): ContentBlock[] {
  return contents.map((resource) => ({ type: "resource", resource }));
}

/** Separates what a model can read from what only people can see. */
export function readBlock(block: ContentBlock): TextPart | FilePart | Attachment {
  switch (block.type) {
    case "text":
      return { type: "text", text: block.text };
    case "image":
    case "audio":
      return { type: block.type, mediaType: block.mimeType, data: block.data };
    case "resource_link":
      return { type: "link", uri: block.uri, name: block.name, description: block.description };
    case "resource": {
      const { resource } = block;
      const { uri: name, mimeType: mediaType = "application/octet-stream" } = resource;
      if ("text" in resource) return { type: "file", name, text: resource.text };
      const bytes = TEXT_TYPE.test(mediaType) ? decodeBase64(resource.blob) : undefined;
      const text = bytes && unlessThrown(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
      if (text !== undefined) return { type: "file", name, text };
      return { type: attachmentTypeOf(mediaType), mediaType, data: resource.blob, name };
    }
  }
}

/** Content that a user message cannot hold, such as audio, becomes a line of text that names it. */
export function toAttachedPart(block: ContentBlock): AttachedPart {
  const piece = readBlock(block);
  if (piece.type === "text" || piece.type === "file") return piece;
  if (piece.type === "image") return { ...piece, type: "image" };
  if (block.type === "resource_link") return { type: "text", text: `[Link: ${block.name} ${block.uri}]` };
  const kind = "mediaType" in piece ? piece.mediaType : piece.type;
  return { type: "text", text: `[Left out: binary content of type ${kind}]` };
}
