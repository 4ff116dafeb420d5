import type { Message } from "../../agent/message.ts";
import type { Setup } from "../../agent/settings.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import type { Improvement } from "../../evals/experiments/improve/improve-wording.ts";
import type { ImprovePlan } from "../../evals/experiments/improve/plan.ts";
import type { Entry } from "../../evals/experiments/ledger.ts";
import type { Miss } from "../../evals/experiments/why/explain-miss.ts";
import type { Explanation } from "../../evals/experiments/why/sentences.ts";
import type { RecordedTurn } from "../../models/endpoint/recorded/variations.ts";
import { contentId } from "../../wire/content-id.ts";
import type { Exchange, Piece } from "../../wire/exchange.ts";
import type { KeyedRun } from "../evals/run-keys.ts";
import { found, type TrialRecord } from "../evals/run-store.ts";
import type { Profile } from "../profile/profile.ts";

/** All that an experiment needs to go on, whatever has become of its turn or its suite. */
export type Task =
  | { kind: "why"; miss: Miss; recordedTurn?: RecordedTurn; conversationId: string; messageId: string }
  | { kind: "improve"; plan: ImprovePlan; suiteId: string };

export interface StoredExperiment extends KeyedRun {
  /** It starts with the ids of its conversation and turn, or with `suites`. */
  id: string;
  /** The expected tool's name, or the suite's. */
  title: string;
  suiteId?: string;
  createdAt: number;
  /** The most requests. */
  cap: number;
  result?: Explanation | Improvement;
}

/** A trial, with ids in place of all that it may have in common with others. */
interface StoredTrial {
  messages: string[];
  tools: string[];
  setup: string;
  pieces: string[];
  exchanges: Exchange[];
}

/** Each trial is saved as it ends. Trials differ by a piece or two, so each piece is stored once for them all. */
export function experimentStore(profile: Profile) {
  const experiments = profile.collection<StoredExperiment>("experiments");
  const tasks = profile.collection<Task>("experiment-tasks");
  const entries = profile.collection<Entry>("experiment-entries");
  const trials = profile.collection<StoredTrial>("experiment-trials");
  const parts = profile.collection<unknown>("experiment-parts");
  const keyOf = (id: string, index: number) => `${id}/${String(index).padStart(6, "0")}`;

  return {
    /** The latest first. */
    list: async (prefix: string) =>
      (await experiments.values(`${prefix}/`)).sort((a, b) => b.createdAt - a.createdAt),
    experiment: (id: string) => experiments.get(id).then(found),
    task: (id: string) => tasks.get(id).then(found),
    entries: (id: string) => entries.values(`${id}/`),
    put: (experiment: StoredExperiment) => experiments.put(experiment.id, experiment),
    putTask: (id: string, task: Task) => tasks.put(id, task),

    /** Gives the function that saves an experiment's trials. */
    trialSaver(id: string) {
      const saved = new Set<string>();
      return async (entry: Entry, { messages, setup, wire }: TrialRecord, index: number): Promise<void> => {
        const writes: Promise<void>[] = [];
        const share = (part: unknown) => {
          const partId = contentId(JSON.stringify(part));
          if (!saved.has(partId)) writes.push(parts.put(`${id}/${partId}`, part));
          saved.add(partId);
          return partId;
        };
        const trial = {
          messages: messages.map(({ parentId: _parent, ...message }) => share(message)),
          tools: setup.tools.map(share),
          setup: share({ ...setup, id: undefined, tools: undefined }),
          pieces: wire.pieces.map(share),
          exchanges: wire.exchanges,
        };
        await Promise.all([...writes, trials.put(keyOf(id, index), trial)]);
        await entries.put(keyOf(id, index), entry);
      };
    },

    async trial(id: string, index: number): Promise<TrialRecord> {
      const stored = found(await trials.get(keyOf(id, index)));
      const all = new Map(await parts.entries(`${id}/`));
      // Each id was made by `share` from a value of the type that is asked for here.
      const read = <Part>(partId: string) => found(all.get(`${id}/${partId}`)) as Part;
      const messages = stored.messages.map(read<Message>);
      const setupId = messages.at(-1)?.turn?.setupId ?? stored.setup;
      return {
        messages: messages.map((message, at) => ({ ...message, parentId: messages[at - 1]?.id })),
        setup: { ...read<Setup>(stored.setup), id: setupId, tools: stored.tools.map(read<ToolDefinition>) },
        wire: { exchanges: stored.exchanges, pieces: stored.pieces.map(read<Piece>), rpc: [] },
      };
    },

    /** An experiment by its id, or all those of a conversation. */
    async remove(prefix: string): Promise<void> {
      for (const collection of [experiments, tasks, entries, trials, parts]) {
        const keys = (await collection.entries(`${prefix}/`)).map(([key]) => key);
        await Promise.all([prefix, ...keys].map((key) => collection.delete(key)));
      }
    },
  };
}
