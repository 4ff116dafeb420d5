import { newId } from "../agent/id.ts";
import type { JsonSchema } from "../agent/json.ts";
import type { Approval } from "../agent/loop/run-options.ts";

export interface ApprovalRequest {
  toolName: string;
  server?: string;
  input: unknown;
  inputSchema: JsonSchema;
  /** The code that would run, for a tool that a user wrote. */
  script?: string;
  /** The call was shown before, and its file, script or server has changed since. */
  isAskedAgain?: boolean;
  /** For `tools.review`, while the call waits. */
  reviewId: string;
  /** What the call would do to a file. `before` is absent for a new one. */
  change?: { path: string; before?: string; after: string };
  /** False for a tool that has to ask every time. */
  canAlwaysAllow: boolean;
}

/** What the user can be asked. A feature adds its own kinds by augmenting this interface. */
export interface PendingKinds {
  approval: { request: ApprovalRequest; answer: Approval & { always?: boolean } };
}

export type PendingKind = keyof PendingKinds;

/** Where on the page a pending record belongs. With neither, it is shown wherever the user is. */
export interface PendingPlace {
  conversationId?: string;
  toolCallId?: string;
}

export type Pending<Kinds extends PendingKind = PendingKind> = {
  [Kind in Kinds]: PendingPlace & { id: string; kind: Kind; request: PendingKinds[Kind]["request"] };
}[Kinds];

/** Waits for the user's answer. Once the signal aborts, the record is withdrawn and this rejects. */
export type Ask = <Kind extends PendingKind>(
  kind: Kind,
  request: PendingKinds[Kind]["request"],
  options: PendingPlace & { signal: AbortSignal },
) => Promise<PendingKinds[Kind]["answer"]>;

export function createPendingRecords(onChange: (pending: Pending[]) => void): {
  ask: Ask;
  answer(id: string, answer: unknown): void;
} {
  const waiting = new Map<string, { record: Pending; resolve(answer: unknown): void }>();
  const announce = () => onChange([...waiting.values()].map(({ record }) => record));

  const ask: Ask = (kind, request, { signal, ...place }) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const id = newId();
      const withdraw = () => {
        signal.removeEventListener("abort", abort);
        waiting.delete(id);
        announce();
      };
      const abort = () => {
        withdraw();
        reject(signal.reason);
      };
      signal.addEventListener("abort", abort);
      waiting.set(id, {
        record: { ...place, id, kind, request } as Pending,
        resolve(answer) {
          withdraw();
          // The client's `answer` ties each kind to its answer's type.
          resolve(answer as PendingKinds[typeof kind]["answer"]);
        },
      });
      announce();
    });

  return { ask, answer: (id, answer) => waiting.get(id)?.resolve(answer) };
}
