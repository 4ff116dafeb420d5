import { GitBranch } from "lucide";
import { Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { IconButton } from "../kit/button.tsx";
import { hasBranches } from "../state/conversation.ts";
import { setPageDialog } from "../state/layout.ts";

/** Shown once the open conversation has more than one branch. */
export function BranchMapButton() {
  return (
    <Show when={hasBranches()}>
      <IconButton
        icon={GitBranch}
        label={t`Map of the branches`}
        onClick={() => setPageDialog({ name: "branches" })}
      />
    </Show>
  );
}
