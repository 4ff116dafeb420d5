import { Library } from "lucide";
import { createMemo, Show } from "solid-js";
import type { AttachedPart } from "../../mcp/content.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { Empty } from "../kit/empty.tsx";
import { Wait } from "../kit/icon.tsx";
import { openPanel } from "../state/layout.ts";
import { OfferList } from "./offer-list.tsx";
import { offersOf } from "./offers.ts";
import { statusOf } from "./server-status.ts";
import { servers } from "./servers.ts";
import "./mcp.css";

/** Whoever shows it also closes it in `onAttach`. */
export default function McpAttach(props: { onAttach: (parts: AttachedPart[]) => void; onClose: () => void }) {
  const offers = createMemo(() => servers()?.flatMap(offersOf) ?? []);
  const isOpening = () => servers()?.some((server) => statusOf(server) === "opening") ?? true;

  function showServers() {
    props.onClose();
    openPanel("tools");
  }

  return (
    <Dialog wide title={t`MCP resources and prompts`} onClose={props.onClose}>
      <Show when={offers().length === 0} fallback={<OfferList offers={offers()} onAttach={props.onAttach} />}>
        <Show when={!isOpening()} fallback={<Wait />}>
          <Empty
            icon={Library}
            title={t`Nothing to attach yet`}
            text={t`None of your MCP servers offers a resource or a prompt.`}
          >
            <Button onClick={showServers}>{t`Show the servers`}</Button>
          </Empty>
        </Show>
      </Show>
    </Dialog>
  );
}
