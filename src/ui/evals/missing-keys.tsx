import { createSignal, For } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { TextField } from "../kit/field.tsx";
import { RememberToggle } from "../kit/remember-toggle.tsx";

/** Asks for the keys that a run lacks, by base URL, and goes on with it. */
export function MissingKeys(props: {
  baseUrls: string[];
  onEnter: (keys: Record<string, string>, remember: boolean) => Promise<void>;
}) {
  const [keys, setKeys] = createSignal<Record<string, string>>({});
  const [remember, setRemember] = createSignal(false);
  return (
    <div class="card stack">
      <For each={props.baseUrls}>
        {(baseUrl) => (
          <TextField
            type="password"
            autocomplete="off"
            label={t`API key for ${baseUrl}`}
            hint={t`This run needs it, and this tab does not have it.`}
            onText={(key) => setKeys({ ...keys(), [baseUrl]: key.trim() })}
          />
        )}
      </For>
      <RememberToggle checked={remember()} onChange={setRemember} />
      <div class="row">
        <Button
          variant="primary"
          disabled={props.baseUrls.some((baseUrl) => !keys()[baseUrl])}
          onClick={() => props.onEnter(keys(), remember())}
        >{t`Resume`}</Button>
      </div>
    </div>
  );
}
