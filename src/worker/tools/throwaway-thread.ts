/** What a throwaway thread posts: `started` once it has loaded, then one of the others. */
export type ThreadMessage<Result> = { started: true } | { result: Result } | { error: string };

/** The thread's side. `load` gives the function that does the job, and its time does not count. */
export function serveOneJob<Job, Result>(load: () => Promise<(job: Job) => Result>): void {
  const post = (message: ThreadMessage<Result>) => postMessage(message);
  async function serve(job: Job) {
    const run = await load();
    post({ started: true });
    post({ result: run(job) });
  }
  addEventListener("message", ({ data }: MessageEvent<Job>) => {
    serve(data).catch((thrown: unknown) =>
      post({ error: thrown instanceof Error ? thrown.message : String(thrown) }),
    );
  });
}

/** The caller's side. The thread is terminated however the job ends; `undefined` means at the limit. */
export async function runOneJob<Result>(
  thread: Worker,
  job: unknown,
  { limitMs, signal }: { limitMs: number; signal: AbortSignal },
): Promise<Result | undefined> {
  const over = new AbortController();
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason), { signal: over.signal });
      thread.addEventListener("error", () =>
        reject(new Error("The tool's worker could not be started. Its code may not have loaded.")),
      );
      thread.addEventListener("message", ({ data }: MessageEvent<ThreadMessage<Result>>) => {
        if ("started" in data) watchdog = setTimeout(() => resolve(undefined), limitMs);
        else if ("result" in data) resolve(data.result);
        else reject(new Error(data.error));
      });
      thread.postMessage(job);
    });
  } finally {
    clearTimeout(watchdog);
    over.abort();
    thread.terminate();
  }
}
