import { createSignal } from "solid-js";
import type { FoundKey } from "../../formats/secrets/key-shapes.ts";
import { worker } from "../../worker/client.ts";
import type { KeyChoice } from "../../worker/transfer/export-guard.ts";
import type { ExportRequest } from "../../worker/transfer/exports.ts";
import { download } from "../kit/download.ts";
import { reportFailure } from "../kit/toast.ts";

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
      if ("keys" in result) setKeysQuestion({ request, keys: result.keys });
      else download(result.value.name, result.value);
    })
    .catch(reportFailure);
}
