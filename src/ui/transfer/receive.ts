import { createSignal } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { ImportReport } from "../../worker/transfer/imports.ts";
import { t, translatable, translate } from "../i18n/index.ts";
import { failureOf } from "../kit/failure-of.ts";
import { dismissToast, reportFailure, toast, toasts } from "../kit/toast.ts";
import { openConversation } from "../state/conversation.ts";
import { retractDrawers, setMainView } from "../state/layout.ts";
import { inChosenEncoding } from "./ask-encoding.ts";

export const LINK_PREFIX = "#snapshot=";

const [underWay, setUnderWay] = createSignal(0);
export const isImporting = () => underWay() > 0;

/** What the last restore did, until the user closes the report. */
export const [restoreReport, setRestoreReport] = createSignal<ImportReport>();

interface Arrival {
  /** A file's, for telling which of several failed. */
  name?: string;
  read(): Promise<ImportReport>;
}

export function importFiles(files: readonly File[]): void {
  receive(
    files.map((file) => ({
      name: file.name,
      read: () => inChosenEncoding(file, worker.transfer.importFile),
    })),
  );
}

/** A capture, a snapshot, or a share link. */
export function importPasted(text: string): void {
  const [, fragment] = /^\s*https?:\/\/[^\s#]+#snapshot=(\S*)\s*$/.exec(text) ?? [];
  if (fragment !== undefined) importLink(fragment);
  else receive([{ read: () => worker.transfer.importFile(new Blob([text])) }]);
}

export function importLink(fragment: string): void {
  receive([{ read: () => worker.transfer.importLink(fragment) }]);
}

export function receive(arrivals: Arrival[]): void {
  // An earlier file's alert would read as this one's.
  for (const shown of toasts()) if (shown.failed) dismissToast(shown);
  setUnderWay((count) => count + 1);
  readAll(arrivals)
    .catch(reportFailure)
    .finally(() => setUnderWay((count) => count - 1));
}

async function readAll(arrivals: Arrival[]): Promise<void> {
  const reports: ImportReport[] = [];
  for (const { name, read } of arrivals) {
    try {
      reports.push(await read());
    } catch (thrown) {
      const failure = failureOf(thrown);
      await translatable();
      reportFailure(name ? { ...failure, message: `${name}: ${translate(failure.message)}` } : failure);
    }
  }
  const restore = reports.findLast(({ restored }) => restored);
  const ids = reports.flatMap((report) => report.ids);
  if (restore) setRestoreReport(restore);
  if (ids.length === 0) return;
  await openConversation(ids[0]);
  setMainView("chat");
  retractDrawers();
  if (restore) return;
  if (ids.length > 1)
    toast(t`Added ${ids.length} conversations. The first is open, and the others are in the list.`);
  if (reports[0]?.hasOmissions)
    toast(t`Not all of it could be read. The top of the conversation says what is missing.`);
}
