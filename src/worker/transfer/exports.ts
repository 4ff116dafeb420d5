import { FailureError, toFailure } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import type { CallFormat } from "../../agent/settings.ts";
import type { ReportFormat } from "../../evals/write-report.ts";
import { writeSuite } from "../../evals/write-suite.ts";
import { backupHeader, type SavedItem } from "../../formats/backup.ts";
import type { ConversationData } from "../../formats/conversation.ts";
import { toMarkdown } from "../../formats/exporters/to-markdown.ts";
import { toFineTuningLine, toOpenAi } from "../../formats/exporters/to-openai.ts";
import type { Script } from "../../formats/exporters/to-script.ts";
import { jsonLine } from "../../formats/large-json.ts";
import { MAX_LINK_LENGTH, packFragment } from "../../formats/share-link.ts";
import { readSnapshot } from "../../formats/snapshot/read-snapshot.ts";
import { writeSnapshot } from "../../formats/snapshot/write-snapshot.ts";
import { notableDialect } from "../../protocols/catalogue.ts";
import type { Host } from "../host.ts";
import { loadMcp } from "../mcp/load.ts";
import { PORTABLE_COLLECTIONS } from "../profile/profile.ts";
import type { ExportGuard } from "./export-guard.ts";
import { fileName } from "./file-name.ts";
import { withServersNamed } from "./servers/named-servers.ts";

export type ExportRequest =
  | { format: "snapshot" | "markdown"; id: string }
  | { format: "openai"; id: string; calls: CallFormat }
  | { format: "fine-tuning"; /** Absent for every conversation. */ id?: string; calls: CallFormat }
  | { format: "suite"; id: string }
  | { format: "results"; /** Of an evaluation run. */ id: string; as: ReportFormat }
  | { format: "traffic"; /** Of an MCP server. */ id: string }
  | { format: "backup" };

export interface ShareLink {
  /** Absent when it is too long for a browser to open. */
  url?: string;
  length: number;
  limit: number;
}

export type CodeExport = Script & { /** Of its file. */ name: string };

const NO_WIRE = { exchanges: [], pieces: [], rpc: [] };

export async function exportFile(host: Host, request: ExportRequest, guard: ExportGuard): Promise<File> {
  if (request.format === "backup") return backup(host, guard);
  if (request.format === "fine-tuning") return fineTuning(host, request, guard);
  if (request.format === "suite") return suiteFile(host, request.id, guard);
  if (request.format === "results") return resultsFile(host, request, guard);
  if (request.format === "traffic") return trafficFile(host, request.id, guard);
  const data = await dataOf(host, request.id);
  const name = (suffix: string) => fileName(guard.value(data.conversation.title), suffix);
  switch (request.format) {
    case "snapshot":
      return jsonFile(jsonLine(writeSnapshot(guard.conversation(data))), name(".wireloupe.json"));
    case "markdown":
      return new File([guard.rendered(data, toMarkdown)], name(".md"), { type: "text/markdown" });
    case "openai": {
      const body = guard.rendered(data, (clean) => toOpenAi(clean, request.calls));
      return jsonFile(indented(body), name(".openai.json"));
    }
  }
}

/** `prefix` is the page's address, up to where the packed snapshot goes. An unsent draft is not shared. */
export async function shareLink(
  host: Host,
  { id, prefix, withWire }: { id: string; prefix: string; withWire: boolean },
  guard: ExportGuard,
): Promise<ShareLink> {
  const data = await dataOf(host, id);
  const { draft: _draft, pinned: _pinned, ...conversation } = data.conversation;
  const shared = guard.conversation({ ...data, conversation, wire: withWire ? data.wire : NO_WIRE });
  const url = prefix + (await packFragment(JSON.stringify(writeSnapshot(shared))));
  return { ...(url.length <= MAX_LINK_LENGTH && { url }), length: url.length, limit: MAX_LINK_LENGTH };
}

/** A conversation that cannot be written, or would not restore, costs only itself. */
async function backup(host: Host, guard: ExportGuard): Promise<File> {
  const lines: Blob[] = [];
  for await (const data of everyConversation(host, guard)) {
    try {
      const snapshot = writeSnapshot(guard.conversation(data));
      lines.push(jsonLine(snapshot));
      readSnapshot(snapshot);
    } catch (thrown) {
      guard.omit(say`“${data.conversation.title}” cannot be restored from it. ${toFailure(thrown).message}`);
    }
  }
  for (const collection of PORTABLE_COLLECTIONS)
    for (const [key, value] of await host.profile.collection(collection).entries())
      lines.push(jsonLine(guard.value({ collection, key, value } satisfies SavedItem)));
  const omissions = guard.omissions();
  const name = `wireloupe-backup-${today()}${omissions.length > 0 ? "-incomplete" : ""}.jsonl`;
  return linesFile([backupHeader(lines.length, omissions), ...lines], name);
}

async function fineTuning(
  host: Host,
  { id, calls }: Extract<ExportRequest, { format: "fine-tuning" }>,
  guard: ExportGuard,
): Promise<File> {
  const lines: string[] = [];
  for await (const data of id === undefined ? everyConversation(host, guard) : [dataOf(host, id)])
    lines.push(guard.rendered(data, (clean) => toFineTuningLine(clean, calls)));
  if (lines.some(Boolean))
    return linesFile(lines, `fine-tuning-${notableDialect(calls) ?? calls.protocol}-${today()}.jsonl`);
  throw new FailureError({
    code: "nothing-to-export",
    message: say`There is no reply to learn from yet.`,
    remedy: say`Export it once the model has answered.`,
  });
}

async function suiteFile(host: Host, id: string, guard: ExportGuard): Promise<File> {
  const { api } = await host.lazyFeature(() => import("../evals/feature.ts"));
  const suite = guard.value(await api.suite(id));
  return jsonFile(writeSuite(suite), fileName(suite.name, ".json"));
}

async function resultsFile(
  host: Host,
  { id, as }: Extract<ExportRequest, { format: "results" }>,
  guard: ExportGuard,
): Promise<File> {
  const { api, writeReport } = await host.lazyFeature(() => import("../evals/feature.ts"));
  const report = guard.value(await api.report(id));
  const type = { csv: "text/csv", json: "application/json", xml: "application/xml" }[as];
  return new File([writeReport(report, as)], fileName(report.suite, `-results.${as}`), { type });
}

async function trafficFile(host: Host, id: string, guard: ExportGuard): Promise<File> {
  const { trafficOf } = await host.lazyFeature(loadMcp);
  const traffic = guard.value(trafficOf(id));
  return jsonFile(indented(traffic), fileName(traffic.server, "-traffic.json"));
}

async function dataOf(host: Host, id: string): Promise<ConversationData> {
  return withServersNamed(host, await (await host.conversations.get(id)).data());
}

export async function codeExport(host: Host, id: string, guard: ExportGuard): Promise<CodeExport> {
  const [{ planScript }, { toScript }] = await Promise.all([
    import("./plan-script.ts"),
    import("../../formats/exporters/to-script.ts"),
  ]);
  const conversation = await host.conversations.get(id);
  const name = fileName(guard.value(conversation.header.title), ".mjs");
  return { name, ...toScript(guard.value(await planScript(host, conversation)), name) };
}

async function* everyConversation(host: Host, guard: ExportGuard): AsyncGenerator<ConversationData> {
  const { conversations } = host;
  for (const { id, title } of await conversations.headers()) {
    // Another tab may delete one meanwhile.
    const conversation = await conversations.find(id);
    if (!conversation) continue;
    const { damaged } = conversation;
    if (damaged > 0) guard.omit(say`Messages of “${title}” that are damaged and were left out: ${damaged}.`);
    yield withServersNamed(host, await conversation.data());
  }
}

const today = () => new Date().toISOString().slice(0, 10);
const indented = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
const jsonFile = (json: BlobPart, name: string) => new File([json], name, { type: "application/json" });
const linesFile = (lines: BlobPart[], name: string) => new File(lines, name, { type: "application/jsonl" });
