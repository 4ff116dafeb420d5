import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { startEndpoint } from "../support/scripted-endpoint.ts";
import { xmlCall } from "../support/scripted-model.ts";

describe.each(["native", "xml"])("the examples, on the built library, under %s", (protocol) => {
  const call = (name, input = {}) =>
    protocol === "xml" ? xmlCall(name, input) : { toolCalls: [{ name, input }] };

  async function run(file, script, { input = "", env = {} } = {}) {
    const endpoint = await startEndpoint(script);
    onTestFinished(() => endpoint.close());
    const running = promisify(execFile)(
      process.execPath,
      [join(import.meta.dirname, "../../docs/examples", file)],
      {
        env: { ENDPOINT: endpoint.url, MODEL: "scripted", PROTOCOL: protocol, ...env },
      },
    );
    running.child.stdin.end(input);
    const { stdout, stderr } = await running;
    expect(stderr).toBe("");
    return { stdout, sent: endpoint.requests.map(({ body }) => JSON.stringify(body.messages)) };
  }

  test("the terminal chat streams each answer and remembers the last", async () => {
    const { stdout, sent } = await run("1-terminal.js", [{ text: ["Hel", "lo."] }, "Again."], {
      input: "hi\nmore\n\n",
    });
    expect(stdout).toBe("> Hello.\n> Again.\n> ");
    expect(sent[1]).toContain("Hello.");
  });

  test("threads keep their memories and their totals apart", async () => {
    const reply = (text, input) => ({ text, usage: { input, output: 1 } });
    const { stdout, sent } = await run("2-threads.js", [
      reply("Nice.", 10),
      reply("Boil.", 7),
      reply("Chengdu.", 20),
    ]);
    expect(stdout).toContain("#cooking: Boil. (7 input");
    expect(stdout).toContain("#travel: Chengdu. (30 input");
    expect(sent[2]).toContain("going to Chengdu");
    expect(sent[2]).not.toContain("eggs");
  });

  test("events draw a run with a call", async () => {
    const { stdout } = await run("3-events.js", [call("roll_die"), { reasoning: "Hm. ", text: "Done." }]);
    expect(stdout).toMatch(
      /Turn 1[^]*Calling roll_die\nCalls in this turn: 1\nTurn 2\nHm. ?Done.[^]*turn: 0/,
    );
  });

  test("structured output arrives after a reminder, with zod's defaults", async () => {
    const ticket = { title: "Draft lost", severity: "high" };
    const { stdout, sent } = await run("4-structured-output.js", ["Sorry!", call("file_ticket", ticket)]);
    expect(JSON.parse(stdout)).toEqual({ ...ticket, labels: [] });
    expect(sent[0]).toContain("call file_ticket");
    expect(sent[1]).toContain("ends only when you call file_ticket");
  });

  test("a deadline aborts the run and frees the process", async () => {
    const { stdout } = await run("5-abort.js", [call("build_site")], { env: { DEADLINE_MS: "300" } });
    expect(stdout).toBe("aborted: Out of time.\n");
  });

  test("a plugin's tool runs behind its hook", async () => {
    const script = [call("keep_note", { text: "password 1" }), call("keep_note", { text: "Bins" }), "Noted."];
    const { stdout, sent } = await run("6-plugins.js", script);
    expect(stdout).toBe('3 turns; notes: ["Bins"]\n');
    expect(sent[1]).toContain("must not hold passwords");
  });

  test("a restored agent has the history", async () => {
    const { stdout, sent } = await run("7-restore.js", ["Fine.", "It is 42."]);
    expect(stdout).toBe("It is 42.\n");
    expect(sent[1]).toContain("number 42");
  });

  test("agents that share a model share no history", async () => {
    const { stdout, sent } = await run("8-gateway.js", ["Wet leaves.", "湿叶。"]);
    expect(stdout).toBe("Wet leaves. 湿叶。\n");
    expect(sent[1]).not.toContain("Autumn");
  });
});
