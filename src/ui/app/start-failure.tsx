import type { Failure } from "../../agent/failure.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { FailureView } from "../kit/failure-view.tsx";

export function StartFailure(props: { failure: Failure }) {
  return (
    <main class="start-failure stack">
      <h1>Wireloupe</h1>
      <FailureView failure={props.failure}>
        <Button onClick={() => location.reload()}>{t`Reload the page`}</Button>
      </FailureView>
    </main>
  );
}
