import type { Failure } from "../../agent/failure.ts";
import { t } from "../i18n/index.ts";

/** The failure that a rejected call to the worker carries, or one made up for any other error. */
export function failureOf(thrown: unknown): Failure {
  const error = Object(thrown) as Partial<Failure> & { failure?: Failure };
  if (error.failure) return error.failure;
  if (error.code && error.message && error.remedy) return error as Failure;
  return {
    code: "unexpected",
    message: t`Something unexpected went wrong: ${error.message ?? String(thrown)}`,
    remedy: t`Try again. If it keeps happening, report it with an exported snapshot.`,
  };
}
