import * as v from "valibot";
import { FailureError } from "../../agent/failure.ts";
import { newId } from "../../agent/id.ts";
import { Masker } from "../../agent/masker.ts";
import { say } from "../../agent/say.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { turnAt } from "../../analysis/turn-record.ts";
import { caseOf } from "../../evals/case-messages.ts";
import { type CaseRow, casesOfRows } from "../../evals/case-rows.ts";
import { fingerprintsOf } from "../../evals/follow-server.ts";
import { checkSuiteSize, decodeSuiteFile } from "../../evals/json-source.ts";
import { allToolsOf, readCase, readSuite, readSuites } from "../../evals/read-suite.ts";
import { SHORT_SUITE, STARTER_SUITE } from "../../evals/starter-suite.ts";
import { SUITE_FORMAT, suiteSchema, type Case, type Suite, withVersion } from "../../evals/suite.ts";
import { withoutCopies } from "../../evals/without-copies.ts";
import { writeSuite } from "../../evals/write-suite.ts";
import type { Host } from "../host.ts";
import { storedSecrets } from "../transfer/stored-secrets.ts";
import { followedServers } from "./followed-servers.ts";

/** Its edits are stored like any suite, so deleting it brings back the one that ships. */
const STARTER_ID = "starter";
/** The one that finds the best format. It is neither listed nor edited. */
export const SHORT_ID = "short";

export interface SuiteEntry {
  id: string;
  name: string;
  size: number;
  /** The name of the server that it follows. */
  server?: string;
}

export function suiteStore(host: Host) {
  const { profile, conversations } = host;
  const servers = followedServers(host);
  // A restored backup can put anything here.
  const stored = profile.collection<unknown>("suites");

  async function suite(id: string): Promise<Suite> {
    if (id === SHORT_ID) return SHORT_SUITE;
    const parsed = v.safeParse(suiteSchema, await stored.get(id));
    if (parsed.success) return parsed.output;
    if (id === STARTER_ID) return STARTER_SUITE;
    throw new FailureError({
      code: "suite-not-found",
      message: say`That suite is no longer stored.`,
      remedy: say`Choose another one, or open its file.`,
    });
  }

  async function put(value: Suite, id = newId()): Promise<string> {
    await stored.put(id, withVersion(value));
    return id;
  }

  /** `index` is the case that the text replaces. */
  async function checkCase(id: string | undefined, text: string, index?: number): Promise<Case> {
    const owner = id === undefined ? emptySuite("") : await suite(id);
    return readCase(text, { ...owner, cases: owner.cases.filter((_, at) => at !== index) });
  }

  /** The tools that a new case can expect, addressed as its suite does: a followed server's by name alone. */
  async function rowTools(id: string): Promise<ToolDefinition[]> {
    const owner = await suite(id);
    if (!owner.server) return owner.tools ?? allToolsOf(owner);
    return allToolsOf(await servers.runnable(owner)).map(({ server: _server, ...tool }) => tool);
  }

  /** Checks the whole suite as a file of it would be, and stores it only if it is sound. */
  const replace = (value: Suite, id: string) => put(readSuite({ name: "", text: writeSuite(value) }), id);

  return {
    suite,
    checkCase,
    rowTools,
    suiteText: async (id: string) => writeSuite(await suite(id)),

    /** All of them, or none. */
    async addRows(id: string, rows: CaseRow[]): Promise<void> {
      const tools = (await suite(id)).server ? [] : await rowTools(id);
      const owner = withSharedTools(await suite(id));
      const added = casesOfRows(rows, tools, new Set(owner.cases.map((testCase) => testCase.id)));
      await replace({ ...owner, cases: [...owner.cases, ...added] }, id);
    },

    /** Drops the suite's copies of definitions. How the server differs from them then shows as drift. */
    async followServer(id: string, serverId: string): Promise<void> {
      const server = await servers.describe(serverId);
      const { tools: _copies, cases, ...owner } = await suite(id);
      const toolNames = new Set(Object.keys(server.seen ?? {}));
      const copies = allToolsOf(await suite(id)).filter(
        (tool) => tool.server === server.name || toolNames.has(tool.name),
      );
      await replace(
        {
          ...owner,
          server: { ...server, seen: copies.length > 0 ? fingerprintsOf(copies) : server.seen },
          cases: cases.map((testCase) => withoutCopies(testCase, { name: server.name, toolNames })),
        },
        id,
      );
    },

    /** A case from a conversation, as this suite would hold it. */
    async fitCase(id: string | undefined, testCase: Case): Promise<Case> {
      const server = id === undefined ? undefined : (await suite(id)).server;
      if (!server || !testCase.tools) return testCase;
      const name = (await servers.find(server))?.name ?? server.name;
      return withoutCopies(testCase, { name, toolNames: new Set(Object.keys(server.seen ?? {})) });
    },

    async suites(): Promise<SuiteEntry[]> {
      const own = (await stored.entries()).flatMap(([id, value]) =>
        id !== STARTER_ID && v.is(suiteSchema, value) ? entryOf(id, value) : [],
      );
      return [
        entryOf(STARTER_ID, await suite(STARTER_ID)),
        ...own.sort((a, b) => a.name.localeCompare(b.name)),
      ];
    },

    /** Every tool that a case of the suite offers, once. Those of a server are its current ones, with `server` set. */
    async suiteTools(id: string): Promise<ToolDefinition[]> {
      return allToolsOf(await servers.runnable(await suite(id)));
    },

    /** The suites that follow a server, and how many of their cases expect each tool, by its name. */
    async coverage(serverId: string): Promise<{ suites: SuiteEntry[]; cases: Record<string, number> }> {
      const suites: SuiteEntry[] = [];
      const counts = new Map<string, number>();
      for (const [id, value] of await stored.entries()) {
        if (!v.is(suiteSchema, value) || !value.server || (await servers.find(value.server))?.id !== serverId)
          continue;
        suites.push(entryOf(id, value));
        for (const { expect } of value.cases)
          for (const name of new Set(expect.calls?.map((call) => call.name)))
            counts.set(name, (counts.get(name) ?? 0) + 1);
      }
      return { suites, cases: Object.fromEntries(counts) };
    },

    async createServerSuite(serverId: string): Promise<string> {
      const server = await servers.describe(serverId);
      return put({ ...emptySuite(server.name), server });
    },

    /** From now on, drift is told from the server's tools as they are now. */
    async acceptDrift(id: string): Promise<void> {
      const { server } = await suite(id);
      const known = server && (await servers.find(server));
      if (!known) return;
      const { seen } = await servers.describe(known.id);
      await put({ ...(await suite(id)), server: { ...server, seen } }, id);
    },

    createSuite: (name: string) => put(emptySuite(name)),
    saveSuite: (text: string, id?: string) => put(readSuite({ name: "", text }), id),
    removeSuite: (id: string) => stored.delete(id),

    /** Stores none unless all can be read. Gives the ids. */
    async importSuites(files: File[]): Promise<string[]> {
      for (const { size } of files) checkSuiteSize(size);
      const texts = await Promise.all(
        files.map(async (file) => ({
          name: file.name,
          text: decodeSuiteFile(new Uint8Array(await file.arrayBuffer())),
        })),
      );
      return Promise.all(readSuites(texts).map((value) => put(value)));
    },

    async saveCase(id: string, text: string, index?: number): Promise<void> {
      const testCase = await checkCase(id, text, index);
      const owner = await suite(id);
      const cases = index === undefined ? [...owner.cases, testCase] : owner.cases.with(index, testCase);
      await put({ ...owner, cases }, id);
    },

    async removeCase(id: string, caseId: string): Promise<void> {
      const owner = await suite(id);
      await put({ ...owner, cases: owner.cases.filter((testCase) => testCase.id !== caseId) }, id);
    },

    /** A case made of an assistant's turn. It is not stored. */
    async draftCase(conversationId: string, messageId: string): Promise<Case> {
      const conversation = await conversations.get(conversationId);
      const branch = conversation.tree.branchTo(conversation.endOfTurn(messageId));
      const turn = turnAt(
        branch,
        branch.findIndex((message) => message.id === messageId),
        conversation.setups,
      );
      // An export could no longer find a credential that the id has taken apart.
      const { mask } = new Masker((await storedSecrets(profile)).map((secret) => [secret]));
      const words =
        mask(conversation.header.title)
          .toLowerCase()
          .match(/[\p{L}\p{N}]+/gu) ?? [];
      const id = [...words.slice(0, 5), messageId.slice(0, 4).toLowerCase()].join("-");
      return caseOf(id, turn);
    },
  };
}

function emptySuite(name: string): Suite {
  return { format: SUITE_FORMAT, version: 1, name, cases: [] };
}

function entryOf(
  id: string,
  { name, cases, server }: Pick<Suite, "name" | "server"> & { cases: unknown[] },
): SuiteEntry {
  return { id, name, size: cases.length, ...(server && { server: server.name }) };
}

/** Gives the suite one list of its cases' tools, so that new cases need no copy of their own. */
function withSharedTools(suite: Suite): Suite {
  if (suite.server ?? suite.tools) return suite;
  const cases = suite.cases.map((testCase) => ({ ...testCase, tools: testCase.tools ?? [] }));
  return { ...suite, tools: allToolsOf(suite), cases };
}
