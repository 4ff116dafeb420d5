import type { Failure } from "../../agent/failure.ts";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { download } from "../kit/download.ts";
import { failureOf } from "../kit/failure-of.ts";
import { reportFailure, toast } from "../kit/toast.ts";

export interface Refusal {
  file: File;
  failure: Failure;
}

/** Adds those that it can, and gives the others. */
export async function addFiles(id: string, files: File[], overwrite = false): Promise<Refusal[]> {
  const refusals: Refusal[] = [];
  for (const file of files) {
    await worker.tools
      .writeFile(id, file.name, file, overwrite)
      .catch((thrown: unknown) => refusals.push({ file, failure: failureOf(thrown) }));
  }
  return refusals;
}

export async function downloadFile(id: string, path: string): Promise<void> {
  const text = await worker.tools.readFile(id, path);
  if (text !== undefined) download(path.slice(path.lastIndexOf("/") + 1), text);
}

export async function deleteFile(id: string, path: string): Promise<void> {
  const text = await worker.tools.readFile(id, path);
  if (text === undefined) return;
  await worker.tools.deleteFile(id, path);
  toast(t`Deleted ${path}.`, {
    label: t`Undo`,
    run: () => void worker.tools.writeFile(id, path, text).catch(reportFailure),
  });
}
