import { FailureError } from "../agent/failure.ts";
import { withoutUndefined } from "../agent/json.ts";
import { Masker, withoutScheme } from "../agent/masker.ts";
import type { Wording } from "../agent/reword.ts";
import { settingKey, type Tool } from "../agent/tool.ts";
import type { Drift } from "../evals/drift.ts";
import type { RunnableSuite } from "../evals/follow-server.ts";
import type { Progress, Trial } from "../evals/run-suite.ts";
import type { Summary } from "../evals/summarize.ts";
import { formatOf, FUNCTION_CALLING } from "../protocols/catalogue.ts";
import { protocolFor } from "../protocols/index.ts";
import type { AgentOptions } from "./agent-config.ts";
import { fromAgentModel } from "./agent-model.ts";
import { checkConfig } from "./check-config.ts";
import { type ModelConfig, modelOf } from "./gateway.ts";

type AsInAgent =
  "protocol" | "dialect" | "systemPrompt" | "xmlTemplate" | "strict" | "constrainCalls" | "modelOptions";

export type SuiteConfig = ModelConfig &
  Pick<AgentOptions, AsInAgent> & {
    /** A suite file's text, or its parsed JSON. */
    suite: string | object;
    /** One server's, as `connectMcp` gives them, in place of the suite's own. None is ever executed. */
    tools?: readonly Tool[];
    /** By a tool's name. */
    wording?: Record<string, Wording>;
    /** Trials of each case; 1 unless set. */
    repeats?: number;
    /** Requests at a time; 4 unless set. */
    concurrency?: number;
    /** Ends the run early, with the trials so far. */
    signal?: AbortSignal;
    onProgress?(progress: Progress): void;
  };

type WithCaseId<Each> = Each extends Trial ? Omit<Each, "case"> & { case: string } : never;

export interface SuiteResult extends Summary {
  /** How `tools` differ from those that the suite was written for. */
  drift: Drift[];
  trials: WithCaseId<Trial>[];
}

/** Puts each case of a suite to a model. Rejects if the suite is bad, or the endpoint fails before it is judged. */
export async function runSuite(config: SuiteConfig): Promise<SuiteResult> {
  const { protocol = FUNCTION_CALLING, dialect, systemPrompt, xmlTemplate, strict, constrainCalls } = config;
  const { wording = {}, repeats = 1, concurrency = 4, signal = new AbortController().signal } = config;
  const model = modelOf(config);
  checkConfig(model, config);
  const [suite, { measure }, { allToolsOf }] = await Promise.all([
    runnable(config),
    import("../evals/measure.ts"),
    import("../evals/read-suite.ts"),
  ]);
  const tools = Object.entries(wording).map(([name, words]) => {
    const tool = allToolsOf(suite).find((it) => it.name === name);
    if (tool) return [settingKey(tool), words] as const;
    throw new FailureError({
      code: "invalid-config",
      message: `There is no tool ${name} to reword.`,
      remedy: "Name one of the suite's tools.",
    });
  });
  const format = formatOf({ protocol, dialect });
  const chosen = { systemPrompt, xmlTemplate, strict, constrainCalls, sampling: config.modelOptions };
  const variant = { ...format, ...withoutUndefined(chosen), tools: Object.fromEntries(tools) };
  const ready = {
    label: protocol,
    variant,
    model: fromAgentModel(model, config.api),
    protocol: protocolFor(format),
  };
  const masker = new Masker([[withoutScheme((!config.model && config.apiKey) || ""), "$API_KEY"]], {
    anyStart: true,
  });

  const { report, failure } = await measure(suite, [ready], {
    repeats,
    concurrency,
    signal,
    mask: (text) => masker.mask(text),
    onProgress: (progress) => config.onProgress?.(progress),
  });
  if (failure) throw new FailureError(failure);
  const trials = report.trials.map((trial) => ({ ...trial, case: report.cases[trial.case]! }));
  return { ...report.results[0]!, drift: report.drift ?? [], trials };
}

async function runnable({ suite: given, tools }: SuiteConfig): Promise<RunnableSuite> {
  const [{ readSuite }, { followServer, serverNameIn }] = await Promise.all([
    import("../evals/read-suite.ts"),
    import("../evals/follow-server.ts"),
  ]);
  const text = typeof given === "string" ? given : JSON.stringify(given ?? null, undefined, 2);
  const suite = readSuite({ name: "The suite", text }, undefined, { isServed: tools !== undefined });
  if (tools) {
    const name = tools[0]?.server ?? serverNameIn(suite) ?? "server";
    return followServer(suite, { name, tools, instructions: tools[0]?.serverInstructions });
  }
  if (!suite.server) return suite;
  throw new FailureError({
    code: "suite-server-missing",
    message: `This suite follows the MCP server ${suite.server.name}.`,
    remedy: "Connect to it with connectMcp, and pass its tools.",
  });
}
