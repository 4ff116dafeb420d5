import { createSignal } from "solid-js";
import { watch, worker } from "../../worker/client.ts";
import type { ServerView } from "../../worker/mcp/view.ts";
import { reportFailure } from "../kit/toast.ts";

/** Undefined until the worker has read the profile. */
const [servers, setServers] = createSignal<ServerView[]>();
export { servers };

export function checkServers(): void {
  worker.mcp.check().then(setServers, reportFailure);
}

watch("mcp-servers", (views) => void setServers(views));
watch("worker-state", ({ state }) => state === "restarted" && checkServers());
// People come back from the terminal in which they have just started or fixed a server.
addEventListener("focus", checkServers);
checkServers();
