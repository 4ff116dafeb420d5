import { flush } from "solid-js";
import { expect, test } from "vitest";
import { toast, toasts, toastWithUndo } from "../../../src/ui/kit/toast.ts";

test("no toast pushes out another's Undo, and notices do not pile up", () => {
  for (let count = 0; count < 4; count++) toastWithUndo("Deleted.", async () => count);
  for (const notice of ["a", "b", "c", "d", "d"]) toast(notice);
  flush();
  expect(toasts().map(({ message }) => message)).toEqual([...Array(4).fill("Deleted."), "b", "c", "d"]);
});
