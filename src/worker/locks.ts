export interface HeldLock {
  /** False where the browser has no Web Locks (plain http, blocked storage), and nothing is held. */
  real: boolean;
  release(): void;
}

/** Waits for a lock that all tabs share. Gives `undefined` if the signal aborts first. */
export function takeLock(name: string, signal?: AbortSignal): Promise<HeldLock | undefined> {
  const pretended = { real: false, release() {} };
  const locks = globalThis.navigator?.locks as LockManager | undefined;
  if (!locks) return Promise.resolve(pretended);
  return new Promise((resolve) => {
    locks
      .request(name, { signal }, () => new Promise<void>((release) => resolve({ real: true, release })))
      .catch(() => resolve(signal?.aborted ? undefined : pretended));
  });
}

export async function isLockHeld(name: string): Promise<boolean> {
  try {
    const { held = [] } = await navigator.locks.query();
    return held.some((lock) => lock.name === name);
  } catch {
    return false;
  }
}
