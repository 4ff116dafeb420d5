/** Long enough for work that honours its signal to hand over what it has. */
const GRACE_MS = 25;

/** Settles as the work does, or rejects with the signal's reason if the work ignores an abort. */
export function untilAborted<Value>(
  work: Value | Promise<Value>,
  signal: AbortSignal,
  graceMs = GRACE_MS,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const giveUp = () => {
      timer = setTimeout(() => reject(signal.reason), graceMs);
    };
    if (signal.aborted) giveUp();
    else signal.addEventListener("abort", giveUp);
    void Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => {
        clearTimeout(timer);
        signal.removeEventListener("abort", giveUp);
      });
  });
}

/** A controller that also aborts with its parent. `release` unties it, so a long run leaks no listeners. */
export function childController(parent: AbortSignal): { controller: AbortController; release(): void } {
  const controller = new AbortController();
  const follow = () => controller.abort(parent.reason);
  if (parent.aborted) follow();
  else parent.addEventListener("abort", follow);
  return { controller, release: () => parent.removeEventListener("abort", follow) };
}
