import type { ModelChoice } from "../../agent/settings.ts";

export default function LocalPicker(_props: { value?: ModelChoice; onChoose(choice: ModelChoice): void }) {
  return <div />;
}
