import { Dynamic } from "@solidjs/web";
import { ArrowLeft } from "lucide";
import { t } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { setMainView } from "../state/layout.ts";
import { SidebarButton } from "./sidebar-button.tsx";
import type { MainView } from "./views.ts";

export function ViewFrame(props: { view: MainView }) {
  return (
    <>
      <header class="bar row">
        <SidebarButton />
        <h2 class="view-title grow truncate">{props.view.label()}</h2>
        <Button
          variant="ghost"
          icon={ArrowLeft}
          onClick={() => setMainView("chat")}
        >{t`Back to the chat`}</Button>
      </header>
      <div class="view-body">
        <Boundary>
          <Dynamic component={props.view.component} />
        </Boundary>
      </div>
    </>
  );
}
