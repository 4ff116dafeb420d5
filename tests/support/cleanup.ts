const pending: (() => unknown)[] = [];

export function onCleanup(undo: () => unknown): void {
  pending.push(undo);
}

/** Closes what the test has started, latest first. Give it to `afterEach`, in either test runner. */
export async function cleanUp(): Promise<void> {
  for (const undo of pending.splice(0).reverse()) await undo();
}
