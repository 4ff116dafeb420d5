import { say } from "../../agent/say.ts";
import type { Importer } from "../capture/capture.ts";
import type { Thread } from "../capture/thread.ts";
import { stepOf } from "../traces/conventions.ts";
import { foldSteps } from "../traces/fold-steps.ts";
import { spansIn } from "../traces/spans.ts";

/** OpenTelemetry spans. Only those of requests to a model and of tools are read. */
export const openTelemetry: Importer<Thread> = {
  format: "opentelemetry",
  label: say`Read from an OpenTelemetry trace.`,
  read: (source, omit) =>
    foldSteps([...spansIn(source.literals().map(({ value }) => value))].map(stepOf), omit),
};
