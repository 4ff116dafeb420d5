import * as v from "valibot";
import { FailureError } from "../../agent/failure.ts";
import { newId } from "../../agent/id.ts";
import { say } from "../../agent/say.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { turnAt } from "../../analysis/turn-record.ts";
import { caseOf } from "../../evals/case-messages.ts";
import { checkSuiteSize, decodeSuiteFile } from "../../evals/json-source.ts";
import { allToolsOf, readCase, readSuite, readSuites } from "../../evals/read-suite.ts";
import { SHORT_SUITE, STARTER_SUITE } from "../../evals/starter-suite.ts";
import { SUITE_FORMAT, suiteSchema, type Case, type Suite, withVersion } from "../../evals/suite.ts";
import type { Host } from "../host.ts";
import { followedServers } from "./followed-servers.ts";

/** Its edits are stored like any suite, so deleting it brings back the one that ships. */
const STARTER_ID = "starter";
/** The one that finds the best format. It is neither listed nor edited. */
export const SHORT_ID = "short";

export interface SuiteEntry {
  id: string;
  name: string;
  size: number;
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

  return {
    suite,
    checkCase,

    async suites(): Promise<SuiteEntry[]> {
      const own = (await stored.entries()).flatMap(([id, value]) =>
        id !== STARTER_ID && v.is(suiteSchema, value)
          ? { id, name: value.name, size: value.cases.length }
          : [],
      );
      const { name, cases } = await suite(STARTER_ID);
      return [
        { id: STARTER_ID, name, size: cases.length },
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
        suites.push({ id, name: value.name, size: value.cases.length });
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
      const words = conversation.header.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
      const id = [...words.slice(0, 5), messageId.slice(0, 4).toLowerCase()].join("-");
      return caseOf(id, turn);
    },
  };
}

function emptySuite(name: string): Suite {
  return { format: SUITE_FORMAT, version: 1, name, cases: [] };
}
