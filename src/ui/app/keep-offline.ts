import { watch } from "../../worker/client.ts";

/**
 * Registers the service worker. A mere visit keeps only what it fetched anyway; the page's other
 * parts are fetched once it is installed or has a conversation with a message or a local model.
 */
export async function keepOffline(): Promise<void> {
  // The type leaves out that pages on plain http have none.
  const container = navigator.serviceWorker as ServiceWorkerContainer | undefined;
  if (!container || !import.meta.env.PROD) return;

  const inUse = new Promise<void>((resolve) => {
    addEventListener("appinstalled", () => resolve());
    const stop = watch("conversation", (event) => {
      const conversation =
        event.type === "view"
          ? event.view.conversation
          : event.type === "header"
            ? event.conversation
            : undefined;
      const kind = conversation?.settings.model?.kind;
      if (conversation?.leafId === undefined && kind !== "web-llm" && kind !== "gguf") return;
      stop();
      resolve();
    });
  });

  // A browser that refuses one still has a page that works online.
  if (!(await container.register("./sw.js").catch(() => undefined))) return;
  const { active } = await container.ready;
  active?.postMessage("keep-fetched");
  await inUse;
  active?.postMessage("keep-whole");
}
