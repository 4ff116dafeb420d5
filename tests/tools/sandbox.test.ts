import { expect, test } from "vitest";
import { type ScriptJob, scriptResult } from "../../src/tools/sandbox/script.ts";
import { runInSandbox } from "../support/quickjs.ts";

const run = (source: string, more: Partial<ScriptJob> = {}, limitMs?: number) =>
  runInSandbox({ source, ...more }, limitMs);

test.each([
  ["6 * 7", 42],
  ["const a = [3, 1]; a.sort()", [1, 3]],
  ["return { 城市: '上海' }", { 城市: "上海" }],
  ["await Promise.resolve('later')", "later"],
  ["(async () => 1)()", 1],
  ["const n = await Promise.resolve(2); return n * 2 // doubled", 4],
  ["[2n ** 64n, NaN, new Set([1]), new Map([['a', 1]])]", ["18446744073709551616", "NaN", [1], { a: 1 }]],
  ["console.log('a', { b: 1 })", 'a {"b":1}'],
  ["console.log('sum'); 1 + 1", "sum\nResult: 2"],
  ["let x", "The script printed and returned nothing."],
])("%s", async (source, expected) => {
  expect(scriptResult(await run(source))).toEqual(expected);
});

test("a script gets its input", async () => {
  expect(await run("return input.a + input.b", { input: { a: 1, b: 2 } })).toMatchObject({ value: 3 });
});

test("there is no network, DOM, storage or host", async () => {
  const names = [
    "fetch",
    "XMLHttpRequest",
    "WebSocket",
    "document",
    "indexedDB",
    "postMessage",
    "process",
    "require",
  ];
  expect(await run("input.filter((name) => name in globalThis)", { input: names })).toMatchObject({
    value: [],
  });
});

test.each([
  ["\n\nnull.x", /^TypeError: .* \(line 3\)$/],
  ["\nreturn nothing", /^ReferenceError: .*nothing.* \(line 2\)$/],
  ["1 +", /^SyntaxError: .* \(line 1\)$/],
  ["throw 'plain'", /^Uncaught "plain"$/],
  ["console.log('so far'); throw new Error('no')", /^Error: no \(line 1\)\nPrinted before that:\nso far$/],
  ["const f = () => f() + 1; f()", /stack overflow/],
  ["const a = {}; a.a = a; a", /circular/],
  ["await new Promise(() => {})", /promise that nothing can settle/],
  ["for (;;) console.log('x'.repeat(1000))", /^The script was stopped: its output is longer/],
  ["'x'.repeat(2e6)", /its output is longer/],
])("%j is an error result", async (source, message) => {
  expect(scriptResult(await run(source))).toMatchObject({
    isError: true,
    output: expect.stringMatching(message),
  });
});

test.each([
  "for (;;);",
  "for (;;) try { for (;;); } catch {}",
  "for (;;) await 0",
  "/(a+)+$/.test('a'.repeat(60) + '!')",
])("%s runs out of time", async (source) => {
  expect((await run(source, {}, 50)).kind).toBe("out-of-time");
});

test.each([
  "new ArrayBuffer(200e6)",
  "const all = []; for (;;) all.push(new Uint8Array(1e6))",
  "let list; for (;;) list = { list }",
  "const all = []; for (let i = 0; ; i++) all.push(String(i).repeat(1e6))",
])("%s runs out of memory", async (source) => {
  expect((await run(source)).kind).toBe("out-of-memory");
});

test("a check compiles a script and runs none of it", async () => {
  expect(await run("console.log(1); return (() => { throw 1 })()", { checkOnly: true })).toEqual({
    kind: "returned",
    printed: "",
  });
  expect(await run("return 1;\nlet = = 2", { checkOnly: true })).toMatchObject({ kind: "threw", line: 2 });
});

const FAILS = 'async function load() {\n  throw new Error("No data");\n}\n';

test.each([
  `${FAILS}load(); 1`,
  `${FAILS}load(); return 1`,
  `${FAILS}const later = load(); 1`,
  `${FAILS}load().then(() => {}); 1`,
  `${FAILS}(async () => { await load(); })(); 1`,
  `${FAILS}[1].forEach(async () => { await load(); }); 1`,
  `${FAILS}const job = { run: async () => load() }; job.run(); 1`,
])("an error that nothing awaits is reported: %j", async (source) => {
  const message = "Error: No data, in a promise that nothing awaited";
  expect(await run(source)).toMatchObject({ kind: "threw", message, line: 2 });
});

test.each([
  ["load().catch(() => {}); 1", 1],
  ["const later = load(); try { await later; } catch {} 1", 1],
  ["(await Promise.allSettled([load(), load().finally(() => {})])).length", 2],
  ["const outer = async () => load(); await outer().catch(() => 1)", 1],
  ["['load()', `\nload()`, /load()/.source].join() // load()", "load(),\nload(),load()"],
])("an error that is handled is not, and text stays as written: %j", async (source, value) => {
  expect(await run(FAILS + source)).toMatchObject({ kind: "returned", value });
});
