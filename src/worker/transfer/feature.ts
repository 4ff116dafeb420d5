import { importText } from "../../formats/import-text.ts";
import { unpackFragment } from "../../formats/share-link.ts";
import type { Host } from "../host.ts";
import { formerKeys } from "../profile/former-keys.ts";
import { ExportGuard, type KeyChoice } from "./export-guard.ts";
import { codeExport, exportFile, type ExportRequest, shareLink } from "./exports.ts";
import { addAll, importFile, servedFile } from "./imports.ts";
import { storedSecrets } from "./stored-secrets.ts";

export default function transferFeature(host: Host) {
  async function guarded<Value>(keys: KeyChoice, make: (guard: ExportGuard) => Promise<Value>) {
    const { database } = host.conversations;
    const { doubtfulReads } = database;
    const [secrets, fingerprints] = await Promise.all([
      storedSecrets(host.profile),
      formerKeys(host.profile).fingerprints(),
    ]);
    const hasMissedData = () => database.doubtfulReads > doubtfulReads;
    const guard = new ExportGuard({ secrets, fingerprints, hasMissedData }, keys);
    return guard.release(await make(guard));
  }

  const api = {
    /** A snapshot, a backup or a capture. It sends nothing, runs nothing and overwrites nothing. */
    importFile: (file: Blob) => importFile(host, file),

    importServedFile: async () => importFile(host, await servedFile()),

    importLink: async (fragment: string) => addAll(host, importText(await unpackFragment(fragment))),

    addExample: async () => (await import("./example.ts")).addExample(host),

    exportFile: (request: ExportRequest, keys: KeyChoice) =>
      guarded(keys, (guard) => exportFile(host, request, guard)),

    exportCode: (id: string, keys: KeyChoice) => guarded(keys, (guard) => codeExport(host, id, guard)),

    shareLink: (request: Parameters<typeof shareLink>[1], keys: KeyChoice) =>
      guarded(keys, (guard) => shareLink(host, request, guard)),
  };
  return { api };
}
