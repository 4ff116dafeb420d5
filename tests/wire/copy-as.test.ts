import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { asCurl, asFetch } from "../../src/wire/copy-as.ts";
import { startEndpoint } from "../support/scripted-endpoint.ts";

const run = promisify(execFile);
const env = {
  PATH: process.env.PATH,
  API_KEY: "k 'e\"y",
  WIRELOUPE_KEY: "in-query",
  KEY: "meant for another program",
};
const content = 'it\'s $HOME `date` $(date) \\n %s !! "雨"\n';
const body = JSON.stringify({ messages: [{ role: "user", content }] });
const headers = { authorization: "Bearer $API_KEY", "x-title": "it's `mine`", "content-length": "1" };

test("the curl command gives the same bytes, with the keys from variables", async () => {
  // A function in curl's place shows what the shell made of the command.
  const printArguments = `curl() { printf '%s\\n' "$@"; cat; }`;
  const command = asCurl({ url: "http://127.0.0.1/v1?a=[1]&key=$KEY", headers, body });
  const { stdout } = await run("sh", ["-c", `${printArguments}\n${command}`], { env });
  expect(stdout.split("\n").filter((word) => !word.startsWith("-"))).toEqual([
    "http://127.0.0.1/v1?a=[1]&key=in-query",
    "content-type: application/json",
    `authorization: Bearer ${env.API_KEY}`,
    "x-title: it's `mine`",
    "@-",
    body,
  ]);
});

test("the fetch code makes the same request", async () => {
  const endpoint = await startEndpoint(["Hello"], { apiKey: env.API_KEY });
  onTestFinished(() => endpoint.close());
  const code = asFetch({ url: `${endpoint.url}/chat/completions`, headers, body });
  const { stdout } = await run(process.execPath, ["--input-type=module", "-e", code], { env });
  expect(stdout).toContain("Hello");
  expect(endpoint.requests[0]?.body.messages[0]?.content).toBe(content);
});

test("each names the variable that it lacks, and sends nothing without it", async () => {
  const request = { url: "http://127.0.0.1:1/v1", headers, body };
  const bare = { env: { PATH: env.PATH } };
  await expect(run("sh", ["-c", `curl() { echo sent; }\n${asCurl(request)}`], bare)).rejects.toMatchObject({
    stdout: "",
    stderr: expect.stringContaining("API_KEY: Set this variable first."),
  });
  await expect(run(process.execPath, ["--input-type=module", "-e", asFetch(request)], bare)).rejects.toThrow(
    "Error: Set the variable API_KEY first.",
  );
});
