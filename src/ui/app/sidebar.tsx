import { Settings2, SquarePen, Trash2, X } from "lucide";
import { For, Show } from "solid-js";
import { ConversationList } from "../conversations/conversation-list.tsx";
import { t } from "../i18n/index.ts";
import { Button, IconButton } from "../kit/button.tsx";
import { mainView, setMainView, setPageDialog, sidebar } from "../state/layout.ts";
import { showConversation } from "../state/navigate.ts";
import ImportButton from "../transfer/import-button.tsx";
import { createDrawerFocus } from "./drawer-focus.ts";
import { views } from "./views.ts";

/** Hidden and not unmounted when closed, because it holds the file input for Import. */
export function Sidebar() {
  let element!: HTMLElement;
  createDrawerFocus(sidebar, () => element);
  return (
    <nav
      ref={element}
      class={["sidebar", { drawer: sidebar.isDrawer() }]}
      hidden={!sidebar.isOpen()}
      aria-label={t`History`}
      tabindex="-1"
    >
      <div class="bar row">
        <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" width="22" height="22" />
        <span class="brand grow">Wireloupe</span>
        <Show when={sidebar.isDrawer()}>
          <IconButton icon={X} label={t`Close`} onClick={sidebar.retract} />
        </Show>
      </div>
      <div class="sidebar-actions">
        <Button
          variant="ghost"
          icon={SquarePen}
          onClick={() => showConversation()}
        >{t`New conversation`}</Button>
        <For each={views}>
          {(view) => (
            <Button
              variant="ghost"
              icon={view.icon}
              aria-current={mainView() === view.id ? "page" : undefined}
              onClick={() => {
                setMainView(view.id);
                sidebar.retract();
              }}
            >
              {view.label()}
            </Button>
          )}
        </For>
      </div>
      <ConversationList />
      <div class="sidebar-foot row">
        <div class="grow row">
          <ImportButton />
        </div>
        <IconButton icon={Trash2} label={t`Bin`} onClick={() => setPageDialog({ name: "bin" })} />
        <IconButton
          icon={Settings2}
          label={t`Preferences`}
          onClick={() => setPageDialog({ name: "preferences" })}
        />
      </div>
    </nav>
  );
}
