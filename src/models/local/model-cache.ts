import { describeThrown, FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import { measureFreeBytes } from "./device.ts";

export async function openCache(name: string): Promise<Cache> {
  try {
    return await caches.open(name);
  } catch (thrown) {
    throw new FailureError({
      code: "no-model-storage",
      message: say`This browser does not let the page store models.`,
      remedy: say`Open the page over https or on localhost, and allow it to store site data.`,
      detail: describeThrown(thrown),
    });
  }
}

export async function putInCache(name: string, url: string, body: Blob): Promise<void> {
  const cache = await openCache(name);
  try {
    await cache.put(url, new Response(body));
  } catch (thrown) {
    if (!(thrown instanceof DOMException) || thrown.name !== "QuotaExceededError") throw thrown;
    throw noSpace(say`The browser ran out of storage space for this site.`);
  }
}

export async function deleteFromCache(name: string, urlPrefix: string): Promise<void> {
  const cache = await openCache(name);
  const requests = (await cache.keys()).filter(({ url }) => url.startsWith(urlPrefix));
  await Promise.all(requests.map((request) => cache.delete(request)));
}

export async function requireSpace(bytes: number): Promise<void> {
  const free = await measureFreeBytes();
  if (free === undefined || free >= bytes) return;
  const megabytes = (count: number) => Math.max(0, Math.ceil(count / 1e6));
  throw noSpace(
    say`The model needs ${megabytes(bytes)} MB more, and this site may store only ${megabytes(free)} MB more.`,
  );
}

function noSpace(message: string): FailureError {
  const remedy = say`Delete another model, free some disk space or choose a smaller model. Private windows allow little storage.`;
  return new FailureError({ code: "no-space", message, remedy });
}
