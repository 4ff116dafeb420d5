import { afterEach, expect, test, vi } from "vitest";
import { improveCommand } from "../../src/cli/experiments/improve-command.ts";
import { whyCommand } from "../../src/cli/experiments/why-command.ts";
import { cleanUp } from "../support/cleanup.ts";
import { runOnFile, serve } from "../support/experiment-command.ts";
import { calling, EARLIER, EXPECTED, holds, SENTENCES, shopRequest } from "../support/planted-miss.ts";
import { errorReply } from "../support/scripted-endpoint.ts";
import { xmlCall } from "../support/scripted-model.ts";
import { BETTER, heedsWording, shopSuite } from "../support/wording-suite.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  return cleanUp();
});

const why = (responder, ...args) =>
  runOnFile(whyCommand, shopRequest(), responder, "--expect", EXPECTED, ...args);
const missesWith =
  (piece) =>
  ({ text }) =>
    calling(!holds(text, piece) && EXPECTED);

test.each([
  ["tool", "list_coupon", missesWith("list_coupon")],
  ["system", SENTENCES[8], missesWith(SENTENCES[8])],
  ["message", EARLIER[2], missesWith(EARLIER[2])],
  ["protocol", "xml", ({ body }) => (body.tools ? "Sorry." : xmlCall(EXPECTED))],
])("why --json names a cause of the kind %s, and nothing else", async (kind, text, responder) => {
  const { status, stdout, stderr, requests } = await why(responder, "--json");
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toEqual({ causes: [{ kind, text }], requests: requests.length });
  expect(stderr).toMatch(/^At most 200 requests.*\nThis is about the last turn, after ".+"/);
});

test("another agent's request is repeated as it was, with a limit that the endpoint takes", async () => {
  const refusal = errorReply(
    400,
    "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
  );
  const { stdout, requests } = await why(({ body }) => (body.max_tokens ? refusal : calling(EXPECTED)));
  expect(stdout).toContain("The miss did not happen again");
  expect(requests.at(-1).body).toEqual({ ...shopRequest(), model: "scripted", max_completion_tokens: 1024 });
});

test("replies that the token limit cut off are told as that", async () => {
  const { stdout } = await why(() => ({ reasoning: "Let me see", finishReason: "length" }));
  expect(stdout).toMatch(/^(\d+) of those \1 replies were cut off by the token limit/m);
});

test("retries count against the cap", async () => {
  const busy = { ...errorReply(503, "Busy."), headers: { "retry-after": "0" } };
  const responder = (_request, index) => (index > 10 && index % 2 === 0 ? busy : "Sorry.");
  const { stdout, requests } = await why(responder, "--max-requests", "45", "--json");
  expect(JSON.parse(stdout)).toEqual({ causes: [], requests: 45 });
  expect(requests).toHaveLength(45);
});

test.each([{ n: 4 }, { max_tokens: -1 }, { max_tokens: null }, { max_completion_tokens: 9000 }])(
  "a request with %j may get no more tokens than the budget says",
  async (fields) => {
    const recorded = { ...shopRequest(), ...fields };
    const { stderr, requests } = await runOnFile(
      whyCommand,
      recorded,
      () => calling(EXPECTED),
      "--expect",
      EXPECTED,
    );
    const { n = 1, max_tokens, max_completion_tokens } = requests[0].body;
    const most = 200 * n * (max_completion_tokens ?? max_tokens);
    expect(most).toBeGreaterThan(0);
    expect(stderr).toContain(` and ${most.toLocaleString("en")} out.`);
  },
);

test("--dry-run prices the cap and asks the model nothing", async () => {
  const { stdout, requests } = await why(() => "", "--dry-run", "--max-requests", "100", "--prices", "0,10");
  expect(stdout).toMatch(/^At most 100 requests, .* 102,400 out\. That costs at most \$1\.02\./);
  expect(requests).toEqual([]);
});

test.each([
  [["--expect", "refund_ordr"], "The nearest name is refund_order."],
  [["--max-requests", "20"], "Allow at least 45."],
  [["--prices", "cheap"], "--prices takes two numbers"],
])("why refuses %j before any request", async (args, message) => {
  const { status, stdout, stderr, requests } = await why(() => "", ...args);
  expect({ status, stdout, requests }).toEqual({ status: 2, stdout: "", requests: [] });
  expect(stderr).toContain(message);
});

test("an endpoint that fails gives no verdict", async () => {
  const { status, stdout, stderr } = await why(
    () => errorReply(401, "Incorrect API key provided."),
    "--json",
  );
  expect({ status, stdout }).toEqual({ status: 3, stdout: "" });
  expect(stderr).toContain("WIRELOUPE_API_KEY");
  expect(stderr).toContain("[1] The request as it was: the request failed");
});

test("improve prints the verdict and a diff, and a writer elsewhere gets only its own key", async () => {
  vi.stubEnv("WIRELOUPE_API_KEY", "key-of-the-tested");
  const writer = await serve(({ text }) => (text.includes("description of refund_order") ? BETTER : ""));
  const tested = ({ text }) => calling(heedsWording(text));
  const { status, stdout } = await runOnFile(
    improveCommand,
    shopSuite(),
    tested,
    "--writer-endpoint",
    writer.url,
  );
  expect(status).toBe(0);
  expect(stdout).toContain("A clear gain");
  expect(stdout).toContain(`@@ refund_order: description @@\n- Handles a request.\n+ ${BETTER}`);
  expect(new Set(writer.traffic.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]));
});

test("improve tells a small suite so, and spends nothing", async () => {
  const { status, stderr, requests } = await runOnFile(
    improveCommand,
    { ...shopSuite(), cases: shopSuite().cases.slice(0, 9) },
    () => "",
  );
  expect({ status, requests }).toEqual({ status: 2, requests: [] });
  expect(stderr).toContain("too few cases (9)");
});
