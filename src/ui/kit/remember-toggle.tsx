import { t } from "../i18n/index.ts";
import { Toggle } from "./toggle.tsx";

/** Asks whether the credentials beside it may be stored. */
export function RememberToggle(props: { checked: boolean; onChange: (remember: boolean) => void }) {
  return (
    <Toggle
      label={t`Remember on this device`}
      hint={
        props.checked
          ? t`Stored in this browser, unencrypted.`
          : t`Forgotten when this tab closes or reloads.`
      }
      checked={props.checked}
      onChange={props.onChange}
    />
  );
}
