import { convertFile, previewEncoding } from "../../formats/convert-file.ts";
import { readAttachment } from "../../formats/read-attachment.ts";

export default function attachmentsFeature() {
  return { api: { read: readAttachment, previewEncoding, convertFile } };
}
