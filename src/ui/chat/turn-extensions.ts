import { Columns2, FilePenLine, FlaskConical, type IconNode, PencilLine, RotateCcw } from "lucide";
import type { Component } from "solid-js";
import { setReplayedId } from "../compare/replay-request.ts";
import { t } from "../i18n/index.ts";
import { onDemand } from "../kit/boundary.tsx";
import { setMainView } from "../state/layout.ts";

export type TurnDialog = Component<{ messageId: string; onClose: () => void }>;

export type TurnExtension = { label: () => string; icon: IconNode } & (
  { dialog: TurnDialog } | { run(messageId: string): void }
);

/** What other features offer in the menu of an assistant's turn. */
export const turnExtensions: TurnExtension[] = [
  {
    label: () => t`Run with changes`,
    icon: RotateCcw,
    dialog: onDemand(() => import("../inspector/run-again-dialog.tsx")),
  },
  {
    label: () => t`Edit the reply`,
    icon: PencilLine,
    dialog: onDemand(() => import("../inspector/edit-reply-dialog.tsx")),
  },
  {
    label: () => t`Edit the result`,
    icon: FilePenLine,
    dialog: onDemand(() => import("../inspector/edit-result-dialog.tsx")),
  },
  {
    label: () => t`Compare from here`,
    icon: Columns2,
    run(messageId) {
      setReplayedId(messageId);
      setMainView("compare");
    },
  },
  {
    label: () => t`Save as test case`,
    icon: FlaskConical,
    dialog: onDemand(() => import("../evals/save-case-dialog.tsx")),
  },
];
