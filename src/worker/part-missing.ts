import { describeThrown, FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";

/** For an `import()` that failed. */
export function partMissing(thrown: unknown): FailureError {
  return new FailureError({
    code: "part-missing",
    message: say`A part of the page could not be fetched.`,
    remedy: say`Check the connection to this site, then reload the page.`,
    detail: describeThrown(thrown),
  });
}
