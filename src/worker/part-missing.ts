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

/** An `import()` that fails with a cause and a remedy. */
export function fetched<Part>(part: Promise<Part>): Promise<Part> {
  return part.catch((thrown: unknown) => Promise.reject(partMissing(thrown)));
}
