import { readAttachment } from "../../formats/read-attachment.ts";

export default function attachmentsFeature() {
  return { api: { read: readAttachment } };
}
