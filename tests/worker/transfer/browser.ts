import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import type { Failure } from "../../../src/agent/failure.ts";
import { createHost } from "../../../src/worker/create-host.ts";
import type { KeyChoice } from "../../../src/worker/transfer/export-guard.ts";
import type { ExportRequest } from "../../../src/worker/transfer/exports.ts";
import transferFeature from "../../../src/worker/transfer/feature.ts";

/** A tab of a browser whose storage is empty. */
export async function newBrowser() {
  globalThis.indexedDB = new IDBFactory();
  return newTab();
}

/** Another tab of the latest browser, or the same after a reload. */
export function newTab() {
  let warning: Failure | undefined;
  const { host } = createHost((topic, value) => {
    if (topic === "storage-failure") warning = value as Failure | undefined;
  });
  const { api } = host.feature(transferFeature);
  const add = (text: string) => api.importFile(new Blob([text]));
  return {
    ...host,
    api,
    add,
    warning: () => warning?.code,
    addOne: async (text: string) => (await add(text)).ids[0]!,
    async save(request: ExportRequest, choice: KeyChoice = "ask") {
      const result = await api.exportFile(request, choice);
      if ("keys" in result) throw new Error(`It asked about ${result.keys.length} keys.`);
      return result.value.text();
    },
  };
}
