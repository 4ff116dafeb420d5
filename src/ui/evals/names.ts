import type { Trial } from "../../evals/run-suite.ts";
import type { FailureKind } from "../../evals/score.ts";
import type { Case } from "../../evals/suite.ts";
import type { StoredRun } from "../../worker/evals/run-store.ts";
import { modelName } from "../chat/names.ts";
import { t, translate } from "../i18n/index.ts";
import type { Tone } from "../kit/callout.tsx";
import { formatDateTime } from "../kit/format.ts";

export const FAILURE_NAMES: Record<FailureKind, () => string> = {
  "no-call": () => t`No call`,
  "call-as-text": () => t`Call written as text`,
  "unexpected-call": () => t`Unexpected call`,
  "unknown-tool": () => t`Unknown tool`,
  "wrong-tool": () => t`Wrong tool`,
  "forbidden-tool": () => t`Forbidden tool`,
  "tool-gone": () => t`Tool gone`,
  "wrong-order": () => t`Wrong order`,
  "wrong-count": () => t`Wrong number of calls`,
  "unreadable-call": () => t`Unreadable call`,
  "missing-parameter": () => t`Missing parameter`,
  "unexpected-parameter": () => t`Unexpected parameter`,
  "wrong-type": () => t`Wrong type`,
  "wrong-value": () => t`Wrong value`,
  "wrong-answer": () => t`Wrong answer`,
  "cut-off": () => t`Cut off`,
};

export function describeTrial(trial: Trial): { name: string; tone: Tone; detail?: string } {
  switch (trial.outcome) {
    case "passed":
      return { name: t`Right at once`, tone: "success" };
    case "repaired":
      return { name: t`Right after repair`, tone: "warning" };
    case "failed":
      return { name: FAILURE_NAMES[trial.kind](), tone: "danger", detail: translate(trial.detail) };
    case "error":
      return { name: t`Endpoint error`, tone: "neutral", detail: translate(trial.failure.message) };
  }
}

export function describeExpectation({
  expect: { calls, ordered, anyCall, contains = [], lacks = [], forbidden = [] },
}: Case): string {
  const quoted = (text: string) => `“${text}”`;
  const called =
    calls?.length === 0 ? t`No call` : calls?.map(({ name }) => name).join(ordered ? " → " : ", ");
  const barred = [...forbidden, ...lacks.map(quoted)].map((it) => t`not ${it}`);
  return [anyCall ? t`Any call` : called, ...contains.map(quoted), ...barred].filter(Boolean).join(", ");
}

export function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
}

export function runName({ suiteName, createdAt, variants }: StoredRun): string {
  const models = variants.flatMap(({ variant: { model } }) => (model ? modelName(model) : []));
  return [formatDateTime(createdAt), translate(suiteName), [...new Set(models)].join(", ")].join(" · ");
}
