import type { ModelChoice } from "../../agent/settings.ts";

export default function LocalOptions(_props: { value: ModelChoice; onChange(choice: ModelChoice): void }) {
  return <div />;
}
