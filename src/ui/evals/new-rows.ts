import { createSignal } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import type { ModelChoice } from "../../agent/settings.ts";
import type { DraftingStep } from "../../evals/drafting-steps.ts";
import { worker } from "../../worker/client.ts";
import { draftOf, eraseDrafts } from "../kit/draft.ts";
import { failureOf } from "../kit/failure-of.ts";
import type { NewRow } from "./read-questions.ts";

export interface DraftingRequest extends Pick<DraftingStep, "tool" | "forbidden"> {
  id: string;
  /** How many questions it gave. */
  count: number;
}

/** The cases that wait to be added to a suite. */
export const rowsOf = (suiteId: string) => draftOf<NewRow[]>([suiteId, "new cases"]);
/** The requests of the suite's latest drafting. */
export const requestsOf = (suiteId: string) => draftOf<DraftingRequest[]>([suiteId, "drafting requests"]);

type Drafting = { done: number; total: number } | { failure: Failure };

/** By suite. It is kept here because drafting goes on while the user looks at something else. */
const [draftings, setDraftings] = createSignal<Record<string, Drafting | undefined>>({});
const stopped = new Set<string>();

export function progressOf(suiteId: string) {
  const drafting = draftings()[suiteId];
  return drafting && "done" in drafting ? drafting : undefined;
}

export function failureOfDrafting(suiteId: string): Failure | undefined {
  const drafting = draftings()[suiteId];
  return drafting && "failure" in drafting ? drafting.failure : undefined;
}

/** The steps that the latest drafting has not answered, as after a stop or a reload. */
export function stepsLeft(suiteId: string, steps: DraftingStep[]): DraftingStep[] {
  const nameOf = ({ tool, forbidden }: DraftingStep | DraftingRequest) => JSON.stringify([tool, forbidden]);
  const answered = new Set(
    requestsOf(suiteId)
      .value()
      ?.filter(({ count }) => count > 0)
      .map(nameOf),
  );
  return steps.filter((step) => !answered.has(nameOf(step)));
}

/** Each answer joins the table as it comes. The first failure ends it. */
export async function draftCases(suiteId: string, steps: DraftingStep[], model: ModelChoice): Promise<void> {
  const [rows, requests] = [rowsOf(suiteId), requestsOf(suiteId)];
  const show = (drafting?: Drafting) => setDraftings((all) => ({ ...all, [suiteId]: drafting }));
  let failure: Failure | undefined;
  stopped.delete(suiteId);
  try {
    for (const [done, step] of steps.entries()) {
      show({ done, total: steps.length });
      const listed = (rows.value() ?? []).map(({ question }) => question);
      const drafted = await worker.drafting.ask(suiteId, step, model, listed);
      if (!drafted) break;
      const request = {
        id: drafted.requestId,
        tool: step.tool,
        forbidden: step.forbidden,
        count: drafted.rows.length,
      };
      requests.set([...(requests.value() ?? []), request]);
      rows.set([...(rows.value() ?? []), ...drafted.rows]);
      failure = drafted.failure;
      if (failure || stopped.has(suiteId)) break;
    }
  } catch (thrown) {
    failure = failureOf(thrown);
  }
  show(failure && { failure });
}

export function stopDrafting(suiteId: string): Promise<void> {
  stopped.add(suiteId);
  return worker.drafting.stop(suiteId);
}

/** Empties the table, and forgets the requests that filled it. */
export async function clearRows(suiteId: string): Promise<void> {
  const ids = requestsOf(suiteId)
    .value()
    ?.map(({ id }) => id);
  rowsOf(suiteId).discard();
  requestsOf(suiteId).discard();
  if (ids) await worker.drafting.forgetRequests(suiteId, ids);
}

/** All that was typed or drafted for a suite that is gone. */
export async function eraseSuiteDrafts(suiteId: string): Promise<void> {
  await clearRows(suiteId);
  eraseDrafts(suiteId);
}
