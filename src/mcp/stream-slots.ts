/** A browser opens six HTTP/1.1 connections to a host, for all its tabs. Half stay free for requests. */
const SLOTS_PER_ORIGIN = 3;

const taken = new Set<string>();

/**
 * Claims the right to keep a stream open to an origin. Resolves to the function that gives it
 * back, or to nothing when all slots are in use.
 */
export async function claimStreamSlot(origin: string): Promise<(() => void) | undefined> {
  for (let slot = 0; slot < SLOTS_PER_ORIGIN; slot++) {
    const release = await claim(`wireloupe-mcp-stream ${slot} ${origin}`);
    if (release) return release;
  }
  return undefined;
}

function claim(name: string): Promise<(() => void) | undefined> {
  // Web Locks span tabs. Node 20 and plain-http pages have none.
  const locks = (globalThis.navigator as Partial<Navigator> | undefined)?.locks;
  if (!locks) {
    if (taken.has(name)) return Promise.resolve(undefined);
    taken.add(name);
    return Promise.resolve(() => void taken.delete(name));
  }
  return new Promise((resolve) => {
    const hold = (lock: Lock | null) => (lock ? new Promise<void>(resolve) : resolve(undefined));
    locks.request(name, { ifAvailable: true }, hold).catch(() => resolve(undefined));
  });
}
