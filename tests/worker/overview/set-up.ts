import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import conversationsFeature from "../../../src/worker/conversations/feature.ts";
import { createHost } from "../../../src/worker/create-host.ts";
import inspectorFeature from "../../../src/worker/inspector/feature.ts";
import overviewFeature from "../../../src/worker/overview/feature.ts";
import { importFile } from "../../../src/worker/transfer/imports.ts";

/** A worker on the present database, as after a reload. */
export function startWorker() {
  const { host } = createHost(() => {});
  return {
    host,
    conversations: host.feature(conversationsFeature).api,
    inspector: host.feature(inspectorFeature).api,
    overview: host.feature(overviewFeature).api,
  };
}

/** Imports the files into an empty database. Gives a worker that has loaded none of them, and their ids. */
export async function withImported(...files: string[]) {
  globalThis.indexedDB = new IDBFactory();
  const { host } = startWorker();
  const ids: string[] = [];
  for (const file of files) ids.push((await importFile(host, new Blob([file]))).ids[0]!);
  return { ...startWorker(), ids, id: ids[0]! };
}

/** A snapshot of messages that follow one another, with the ids m0, m1… */
export function snapshotOf(...messages: [role: string, ...content: object[]][]): string {
  const stored = messages.map(([role, ...content], at) => ({ id: `m${at}`, createdAt: at, role, content }));
  return JSON.stringify({ format: "wireloupe", version: 1, messages: stored });
}

export const text = (said: string) => ({ type: "text", text: said });
export const call = (toolName: string, input: object) => ({
  type: "tool-call",
  toolCallId: "c",
  toolName,
  input,
});
export const result = (toolName: string, output: unknown, fields = {}) => ({
  type: "tool-result",
  toolCallId: "c",
  toolName,
  output,
  isError: false,
  ...fields,
});
