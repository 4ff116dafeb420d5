import { createSignal } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import type { FoundKey } from "../../formats/secrets/key-shapes.ts";
import { worker } from "../../worker/client.ts";
import type { KeyChoice } from "../../worker/transfer/export-guard.ts";
import type { ExportRequest } from "../../worker/transfer/exports.ts";
import { t, translate } from "../i18n/index.ts";
import { download } from "../kit/download.ts";
import { reportFailure } from "../kit/toast.ts";

const MAX_LISTED = 3;

/** An export that waits for the user to say what becomes of the key-shaped text in it. */
export interface KeysQuestion {
  request: ExportRequest;
  keys: FoundKey[];
}

export const [keysQuestion, setKeysQuestion] = createSignal<KeysQuestion>();

export function saveFile(request: ExportRequest, choice: KeyChoice = "ask"): void {
  setKeysQuestion(undefined);
  worker.transfer
    .exportFile(request, choice)
    .then((result) => {
      if ("keys" in result) return void setKeysQuestion({ request, keys: result.keys });
      download(result.value.name, result.value);
      if (result.omissions) reportFailure(incomplete(result.omissions));
    })
    .catch(reportFailure);
}

function incomplete(omissions: string[]): Failure {
  const listed = omissions.slice(0, MAX_LISTED).map(translate);
  if (omissions.length > MAX_LISTED) listed.push(t`And ${omissions.length - MAX_LISTED} more.`);
  return {
    code: "incomplete-export",
    message: [t`The file may be incomplete.`, ...listed].join(" "),
    remedy: t`Keep it, then reload the page and export again.`,
  };
}
