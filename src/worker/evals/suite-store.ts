import * as v from "valibot";
import { FailureError } from "../../agent/failure.ts";
import { newId } from "../../agent/id.ts";
import { say } from "../../agent/say.ts";
import { toolKey } from "../../agent/tool.ts";
import { turnAt } from "../../analysis/turn-record.ts";
import { caseOf } from "../../evals/case-messages.ts";
import { checkSuiteSize, decodeSuiteFile } from "../../evals/json-source.ts";
import { readCase, readSuite, readSuites, toolsOf } from "../../evals/read-suite.ts";
import { SHORT_SUITE, STARTER_SUITE } from "../../evals/starter-suite.ts";
import { SUITE_FORMAT, suiteSchema, type Case, type Suite } from "../../evals/suite.ts";
import type { Host } from "../host.ts";

/** Its edits are stored like any suite, so deleting it brings back the one that ships. */
const STARTER_ID = "starter";
/** The one that finds the best format. It is neither listed nor edited. */
export const SHORT_ID = "short";

export interface SuiteEntry {
  id: string;
  name: string;
  size: number;
}

export function suiteStore({ profile, conversations }: Host) {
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
    await stored.put(id, value);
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

    /** Every tool that a case of the suite offers, once. */
    async suiteTools(id: string) {
      const owner = await suite(id);
      const tools = owner.cases.flatMap((testCase) => toolsOf(testCase, owner));
      const byKey = new Map(tools.map((tool) => [toolKey(tool), tool.description]));
      return Array.from(byKey, ([key, description]) => ({ key, description }));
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
