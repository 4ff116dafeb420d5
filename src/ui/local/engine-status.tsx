import type { ModelChoice, ProtocolName } from "../../agent/settings.ts";

export default function EngineStatus(_props: { model: ModelChoice; protocol: ProtocolName }) {
  return <div />;
}
