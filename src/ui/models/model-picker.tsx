import { createSignal, lazy, Match, Switch } from "solid-js";
import type { ModelChoice } from "../../agent/settings.ts";
import { t } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { Segmented } from "../kit/segmented.tsx";
import { EndpointForm } from "./endpoint-form.tsx";
import "./model-picker.css";

const LocalPicker = lazy(() => import("../local/local-picker.tsx"));

type Source = "endpoint" | "browser" | "by-hand";

const SOURCES: Record<ModelChoice["kind"], Source> = {
  endpoint: "endpoint",
  "web-llm": "browser",
  gguf: "browser",
  "by-hand": "by-hand",
};

export default function ModelPicker(props: {
  value?: ModelChoice;
  initialKind?: ModelChoice["kind"];
  onChoose: (choice: ModelChoice) => void;
}) {
  const [chosen, setChosen] = createSignal<Source>();
  const source = () => chosen() ?? SOURCES[props.initialKind ?? props.value?.kind ?? "endpoint"];
  const endpoint = () => (props.value?.kind === "endpoint" ? props.value : undefined);

  return (
    <div class="model-picker stack">
      <Segmented
        label={t`Where the model runs`}
        options={[
          { value: "endpoint", label: t`Endpoint` },
          { value: "browser", label: t`In this browser` },
          { value: "by-hand", label: t`By hand` },
        ]}
        value={source()}
        onChange={setChosen}
      />
      <Switch>
        <Match when={source() === "endpoint"}>
          <EndpointForm value={endpoint()} onChoose={(choice) => props.onChoose(choice)} />
        </Match>
        <Match when={source() === "browser"}>
          <Boundary>
            <LocalPicker value={props.value} onChoose={(choice) => props.onChoose(choice)} />
          </Boundary>
        </Match>
        <Match when={source() === "by-hand"}>
          <p>{t`You play the model: read each request as it would be sent, and write the reply or the tool call yourself. It needs no key and no download.`}</p>
          <div class="picker-submit row">
            <Button variant="primary" onClick={() => props.onChoose({ kind: "by-hand" })}>
              {t`Play the model`}
            </Button>
          </div>
        </Match>
      </Switch>
    </div>
  );
}
