import { expect, test } from "vitest";
import { configOf, fieldsOf, readHeaders, wholeAddress } from "../../../src/ui/mcp/server-fields.ts";

test("saved settings survive the form", () => {
  const config = {
    name: "docs",
    url: "https://example.com/mcp",
    headers: { "X-Team": "a: b", Authorization: "Bearer token" },
    timeoutMs: 1500,
    handshakeOnly: true,
    oauthClient: { id: "me", secret: "hush" },
  };
  expect(fieldsOf(config)).toMatchObject({ token: "token", headers: "X-Team: a: b" });
  expect(configOf(fieldsOf(config))).toEqual(config);
});

test("a token pasted with its scheme has it once, and replaces a typed header", () => {
  const fields = {
    ...fieldsOf({ name: "", url: "" }),
    token: " bearer abc ",
    headers: "authorization: Basic x",
  };
  expect(configOf(fields).headers).toEqual({ Authorization: "Bearer abc" });
});

test.each([
  "X-Key: a=b",
  "\r\n  X-Key:a=b\r\n",
  "X-Key：a=b",
  "X-Key=a=b",
  '{\n  "X-Key": "a=b",\n}',
  '{"X-Key": "a=b"}',
  "-H 'X-Key: a=b' \\",
])("reads the header in %j", (text) => expect(readHeaders(text)).toEqual({ headers: [["X-Key", "a=b"]] }));

test("a line that is no header is named", () => {
  expect(readHeaders("A: 1\n\nsecret").badLine).toBe(3);
});

test.each([
  [" localhost:3001/mcp ", "http://localhost:3001/mcp"],
  ["127.0.0.1/mcp", "http://127.0.0.1/mcp"],
  ["mcp.example.com/mcp", "https://mcp.example.com/mcp"],
  ["ws://example.com", "ws://example.com"],
])("the address %j is %s", (typed, url) => {
  expect(wholeAddress(typed)).toBe(url);
});
