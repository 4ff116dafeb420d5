import { expect, test } from "vitest";
import { PRESETS } from "../../../src/models/endpoint/presets.ts";
import { originOf, presetAt } from "../../../src/ui/models/entered-address.ts";
import { readHeaderLines, writeHeaderLines } from "../../../src/ui/models/header-lines.ts";

test("addresses that differ in scheme, host or port have different origins", () => {
  const addresses = [
    "https://a.example/v1",
    "http://a.example/v1",
    "a.example/v1",
    "https://a.example:8443",
    "https://a.example.org",
  ];
  expect(new Set(addresses.map(originOf)).size).toBe(addresses.length);
  expect(originOf(" https://A.example/other ")).toBe("https://a.example");
  expect(originOf("")).toBeUndefined();
});

test.each([
  ["https://api.openai.com/v1", undefined, "openai"],
  ["https://stranger.example/v1", "openai", undefined],
  ["http://desktop:8080/v1", "llamacpp", "llamacpp"],
])("%s, named %s, is the preset %s", (address, named, id) => {
  expect(presetAt(PRESETS, address, named)?.id).toBe(id);
});

test("header lines are read as people paste them, and written back", () => {
  const headers = { "X-Title": "My agent", Referer: "https://a.example:1/" };
  expect(readHeaderLines("\r\n X-Title : My agent \r\nReferer:https://a.example:1/\n")).toEqual({ headers });
  expect(readHeaderLines(writeHeaderLines(headers))).toEqual({ headers });
});

test.each(["no colon", "Two words: x", "X-Title: 标题"])("%j is pointed out by its line", (line) => {
  expect(readHeaderLines(`A: b\n\n${line}`)).toEqual({ badLine: 3 });
});
