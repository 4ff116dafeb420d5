import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { stream, user } from "../formats/sample-captures.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { COMMAND, post, startCommand, startReplay, temporaryFolder } from "../support/commands.ts";
import { startEndpoint } from "../support/scripted-endpoint.ts";

afterEach(cleanUp);

const REQUEST = { model: "demo", messages: [user("informação")] };
const LOG = `[09:15:00] REQUEST\n${JSON.stringify(REQUEST)}\n[09:15:01] RESPONSE\n${stream("Olá")}`;
const NAMED = ["--encoding", "windows-1252"];

function savedOnWindows(text: string): string {
  const file = join(temporaryFolder(), "file");
  writeFileSync(file, text, "latin1");
  return file;
}

test.each([["open"], ["replay"], ["eval", "--endpoint", "http://127.0.0.1:1/v1", "--model", "m"]])(
  "%s refuses a file that is not UTF-8, and names the option",
  (...args) => {
    const { stderr } = spawnSync(process.execPath, [COMMAND, ...args, savedOnWindows(LOG)], {
      encoding: "utf8",
    });
    expect(stderr).toMatch(/not valid UTF-8.*--encoding/);
  },
);

test("open gives the page the file as UTF-8", async () => {
  const command = await startCommand(["open", savedOnWindows(LOG), "--port", "0", ...NAMED], /^Page: .*\n/m);
  expect(await (await fetch(new URL("/file", command.printed("Page")))).text()).toBe(LOG);
});

test("replay knows the request", async () => {
  const { url } = await startReplay(savedOnWindows(LOG), ...NAMED);
  expect(await (await post(`${url}/v1/chat/completions`, REQUEST)).text()).toContain("Olá");
});

test("eval asks the question", async () => {
  const endpoint = await startEndpoint(() => "Olá");
  onCleanup(endpoint.close);
  const cases = [{ id: "a", messages: REQUEST.messages, expect: { calls: [] } }];
  const suite = savedOnWindows(JSON.stringify({ name: "A", cases }));
  await startCommand(
    [
      "eval",
      suite,
      "--endpoint",
      endpoint.url,
      "--model",
      "scripted",
      "--protocol",
      "native",
      "--json",
      ...NAMED,
    ],
    /"results"/,
  );
  expect(endpoint.requests[0]?.body.messages).toContainEqual(user("informação"));
});
