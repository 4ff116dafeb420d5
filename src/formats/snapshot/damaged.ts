import * as v from "valibot";
import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";

export function damaged(message: string): FailureError {
  return new FailureError({
    code: "damaged-snapshot",
    message,
    remedy: say`Export it again from the browser that has the conversation.`,
  });
}

/** Checks in place and builds no copy to keep, so keys that the schema does not name survive. */
export function checkShape<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
): asserts value is v.InferOutput<Schema> {
  const [issue] = v.safeParse(schema, value, { abortEarly: true }).issues ?? [];
  if (!issue) return;
  const path = v.getDotPath(issue) ?? "";
  throw damaged(
    issue.input === undefined
      ? say`The snapshot is damaged: ${path} is missing.`
      : say`The snapshot is damaged: ${path} cannot be ${issue.received.slice(0, 80)}.`,
  );
}

/** Refuses a file whose version is not one that this build reads. */
export function checkVersion(version: unknown, newest: number): void {
  if (typeof version !== "number" || version <= newest) return;
  throw new FailureError({
    code: "newer-version",
    message: say`This file is version ${version}, from a newer Wireloupe. This one reads up to version ${newest}.`,
    remedy: say`Update Wireloupe, then import the file again.`,
  });
}
