// Keeps the site for offline use. It imports nothing, so that it builds to one classic script.

interface Release {
  id: string;
  /** Every file's path from the site's folder. */
  files: string[];
  /** Engines and fonts, which are kept only once they have been used. */
  heavy: string[];
}

interface LastingEvent {
  waitUntil(work: Promise<unknown>): void;
}

interface Events {
  install: LastingEvent;
  activate: LastingEvent;
  message: LastingEvent & { data: unknown };
  fetch: LastingEvent & { request: Request; respondWith(response: Promise<Response>): void };
}

// TypeScript cannot load its service worker types beside the page's.
declare const self: {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  addEventListener<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): void;
};

/** Put in front of this script by the build. */
declare const RELEASE: Release;

const PAGE_WAIT_MS = 3000;
/** A browser has six connections to a server, and the parts that the page is waiting for need the others. */
const FETCHES_AT_ONCE = 2;

const { scope } = self.registration;
const at = (path: string) => new URL(path, scope).href;
const files = new Set(RELEASE.files.map(at));
const heavy = new Set(RELEASE.heavy.map(at));
/** Releases share one cache, where an asset's name holds its hash and only the page needs a key for each. */
const pageKey = at(`?release=${RELEASE.id}`);
/** Present once the page has asked for all its parts, so that the next release fetches them too. */
const wholeKey = at("?whole");
const openCache = () => caches.open(`wireloupe-site ${scope}`);

/** Copies what the browser has already fetched. With `whole`, it also fetches the other light files. */
async function keepFiles(whole: boolean): Promise<void> {
  const cache = await openCache();
  const keep = async (url: string) => {
    if (await cache.match(url, { ignoreVary: true })) return;
    const wanted = whole && !heavy.has(url);
    const response = await fetch(url, wanted ? {} : { cache: "only-if-cached", mode: "same-origin" });
    if (response.ok) await cache.put(url, response);
  };
  const queue = files.values();
  const keepQueued = async () => {
    for (const url of queue) await keep(url).catch(() => undefined);
  };
  await Promise.all(Array.from({ length: FETCHES_AT_ONCE }, keepQueued));
  if (whole) await cache.put(wholeKey, new Response());
}

async function install(): Promise<void> {
  const cache = await openCache();
  const page = await fetch(scope, { cache: "no-cache" });
  if (!page.ok) throw new Error(`The page answered ${page.status}.`);
  await cache.put(pageKey, page);
  await keepFiles((await cache.match(wholeKey)) !== undefined);
}

/** Nothing calls `skipWaiting`, so by now no tab needs an older release's files. */
async function activate(): Promise<void> {
  const cache = await openCache();
  const stale = (await cache.keys()).filter(
    ({ url }) => !files.has(url) && url !== pageKey && url !== wholeKey,
  );
  await Promise.all([self.clients.claim(), ...stale.map((request) => cache.delete(request))]);
}

/** From the network when it answers, so that a reload brings the latest release. */
async function pageFor(request: Request): Promise<Response> {
  const fresh = fetch(request);
  const patience = new Promise<undefined>((resolve) => setTimeout(resolve, PAGE_WAIT_MS));
  const answer = await Promise.race([fresh.catch(() => undefined), patience]);
  if (answer && answer.status < 500) return answer;
  return (await (await openCache()).match(pageKey, { ignoreVary: true })) ?? fresh;
}

async function fileFor(event: Events["fetch"], hashed: boolean): Promise<Response> {
  const { request } = event;
  const cache = await openCache();
  const kept = await cache.match(request.url, { ignoreVary: true });
  if (kept && hashed) return kept;
  try {
    const response = await fetch(request);
    // A host that answers every unknown path with its front page must not poison the cache.
    const genuine =
      response.status === 200 && !(hashed && response.headers.get("content-type")?.includes("html"));
    if (genuine) event.waitUntil(cache.put(request.url, response.clone()).catch(() => undefined));
    return response;
  } catch (thrown) {
    if (kept) return kept;
    throw thrown;
  }
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("message", (event) => event.waitUntil(keepFiles(event.data === "keep-whole")));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  const [address = ""] = request.url.split(/[?#]/);
  const hashed = address.startsWith(at("assets/"));
  if (address === scope || address === at("index.html")) event.respondWith(pageFor(request));
  else if (hashed || files.has(request.url)) event.respondWith(fileFor(event, hashed));
});

export {};
