import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterEach, beforeAll, expect, test } from "vitest";
import { partsOf, textOf } from "../../src/agent/message.ts";
import { importConversation } from "../../src/index.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { startRecorder, startReplay, temporaryFolder } from "../support/commands.ts";
import { startEndpoint } from "../support/scripted-endpoint.ts";

const { AGENT_NODE, AGENT_PI, AGENT_CODEX } = process.env;
const KEY = "sk-agent-0123456789abcdef";
const TASK = "Print the sum of 40 and 2. 请回答。";
const COMMAND = "echo sum=$((40 + 2))";
const ANSWER = "The sum is 42.";

beforeAll(() => {
  const outside = Object.values(networkInterfaces())
    .flat()
    .filter(({ internal }) => !internal);
  if (outside.length > 0 || !AGENT_NODE)
    throw new Error("Run these with npm run test:agents, which cuts off the network.");
});
afterEach(cleanUp);

/** An empty home, and in it a command line's output. */
function createHome() {
  const home = temporaryFolder();
  const [bin, project] = ["bin", "project"].map((name) => join(home, name));
  for (const folder of [bin, project]) mkdirSync(folder);
  for (const [name, script] of Object.entries({ pi: AGENT_PI, codex: AGENT_CODEX }))
    writeFileSync(join(bin, name), `#!/bin/sh\nexec "${AGENT_NODE}" "${script}" "$@"\n`, { mode: 0o755 });
  const env = {
    HOME: home,
    PATH: [bin, dirname(AGENT_NODE), "/usr/bin", "/bin"].join(delimiter),
    OPENAI_API_KEY: KEY,
    PI_OFFLINE: "1",
    TASK,
  };
  return {
    home,
    run: async (line) =>
      (await promisify(execFile)("sh", ["-c", `${line} </dev/null`], { env, cwd: project })).stdout,
    transcript(folder) {
      const files = readdirSync(join(home, folder), { recursive: true }).filter((name) =>
        name.endsWith(".jsonl"),
      );
      expect(files).toHaveLength(1);
      return readFileSync(join(home, folder, files[0]));
    },
  };
}

async function recordCall(name, input) {
  const usage = { input: 1000, output: 20, cached: 600 };
  const endpoint = await startEndpoint([
    { text: "Adding.", toolCalls: [{ name, input }], usage },
    { text: ["The sum", " is 42."], usage },
  ]);
  onCleanup(endpoint.close);
  return { endpoint, recorder: await startRecorder(new URL(endpoint.url).origin) };
}

async function expectTheRun(file, toolName, input) {
  const { conversations, messages, title, ...imported } = await importConversation(file);
  expect(conversations).toHaveLength(1);
  expect(title).toBe(TASK);
  expect(messages.map((message) => [message.role, textOf(message)])).toEqual([
    ["user", TASK],
    ["assistant", "Adding."],
    ["tool", ""],
    ["assistant", ANSWER],
  ]);
  expect(partsOf(messages[1], "tool-call")).toEqual([expect.objectContaining({ toolName, input })]);
  expect(partsOf(messages[2], "tool-result")[0].output).toContain("sum=42");
  expect(messages[3].turn.usage).toMatchObject({ inputTokens: 1000, outputTokens: 20, cacheReadTokens: 600 });
  return imported;
}

async function expectTheRecording({ endpoint, recorder }, toolName, input) {
  const file = await recorder.recorded(endpoint.traffic.length);
  const { tools, systemPrompt } = await expectTheRun(file, toolName, input);
  expect(tools.map(({ name }) => name)).toContain(toolName);
  expect(systemPrompt.length).toBeGreaterThan(500);
  expect(JSON.stringify(endpoint.requests[0].headers)).toContain(KEY);
  expect(file).not.toContain(KEY);
}

test.each([
  ["openai-completions", "/v1"],
  ["openai-responses", "/v1"],
  ["anthropic-messages", ""],
])("pi is recorded through %s, its transcript imports, and its run replays", async (api, version) => {
  const input = { command: COMMAND };
  const recording = await recordCall("bash", input);
  const { home, run, transcript } = createHome();
  mkdirSync(join(home, ".pi/agent"), { recursive: true });
  const runAt = (origin) => {
    const local = { baseUrl: origin + version, api, apiKey: KEY, models: [{ id: "scripted" }] };
    writeFileSync(join(home, ".pi/agent/models.json"), JSON.stringify({ providers: { local } }));
    return run('pi --provider local --model scripted -p "$TASK"');
  };

  expect(await runAt(recording.recorder.proxy)).toContain(ANSWER);
  await expectTheRecording(recording, "bash", input);
  await expectTheRun(transcript(".pi/agent/sessions"), "bash", input);
  await recording.endpoint.close();
  expect(await runAt((await startReplay(recording.recorder.out)).url)).toContain(ANSWER);
});

test("Codex is recorded with the setting that is printed, and its transcript imports", async () => {
  const input = { cmd: COMMAND };
  const recording = await recordCall("exec_command", input);
  const { run, transcript } = createHome();
  const [printed] = /codex -c .*/.exec(recording.recorder.output());
  const quiet = "-c features.plugins=false -c features.apps=false -c analytics.enabled=false";

  // Its own sandbox needs kernel features that not every machine has, and the script's one command is harmless.
  expect(
    await run(`${printed} ${quiet} exec --skip-git-repo-check -s danger-full-access -m scripted "$TASK"`),
  ).toContain(ANSWER);
  await expectTheRecording(recording, "exec_command", input);
  await expectTheRun(transcript(".codex/sessions"), "exec_command", input);
});
