import { For } from "solid-js";
import { worker } from "../../worker/client.ts";
import { Field } from "../kit/field.tsx";
import { createQuery } from "../kit/query.ts";

/** Chooses an endpoint's API. The default, which is listed first, has no name, so that one choice has one spelling. */
export function ApiField(props: {
  value: string | undefined;
  hint?: string;
  onChange: (api: string | undefined) => void;
}) {
  const apis = createQuery(
    () => undefined,
    () => worker.endpoints.apis(),
  );
  return (
    <Field label="API" hint={props.hint}>
      <select
        onChange={(event) =>
          props.onChange(event.currentTarget.selectedIndex > 0 ? event.currentTarget.value : undefined)
        }
      >
        <For each={apis()}>
          {({ name, label }, index) => (
            <option value={name} selected={props.value === undefined ? index() === 0 : name === props.value}>
              {label}
            </option>
          )}
        </For>
      </select>
    </Field>
  );
}
