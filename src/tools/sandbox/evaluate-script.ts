import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import { isJsonObject, parseJson } from "../../agent/json.ts";
import { TRACKER, withCallsNoted } from "./dropped-promises.ts";
import { SCRIPT_LIMITS, type ScriptEnding, type ScriptJob, type ScriptOutcome } from "./script.ts";

const PAGES_PER_MEGABYTE = 16;
/** With more, deep recursion overflows the host's stack before QuickJS notices. */
const STACK_BYTES = 128 * 1024;
/** Just short of the caller's deadline, so that what the script printed can still be handed over. */
const OWN_LIMIT_MS = SCRIPT_LIMITS.seconds * 1000 - 200;
const FILE = "script.js";
/** QuickJS's JS_EVAL_FLAG_COMPILE_ONLY, and JS_EVAL_FLAG_ASYNC, which allows `await` at the top. */
const COMPILE_ONLY = 1 << 5;
const ASYNC = 1 << 7;

/** Runs inside QuickJS: it defines `console` and `input`, and yields the function that serialises values. */
const PRELUDE = `(print, inputJson) => {
  const { stringify, parse } = JSON;
  const plain = (_, value) =>
    typeof value === "bigint" || value instanceof Error || value instanceof RegExp ? String(value)
    : typeof value === "number" && !isFinite(value) ? String(value)
    : value instanceof Map ? Object.fromEntries(value)
    : value instanceof Set || ArrayBuffer.isView(value) ? Array.from(value)
    : value;
  const show = (value) => {
    if (typeof value !== "object" || value instanceof Error) return String(value);
    try { return stringify(value, plain); } catch { return String(value); }
  };
  const log = (...values) => print(values.map(show).join(" "));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log, table: log };
  if (inputJson) globalThis.input = parse(inputJson);
  return (value) => stringify(value, plain) ?? "";
}`;

/**
 * Loads a QuickJS for one script; without `wasmBinary`, QuickJS fetches its own code. Memory is limited
 * by the size of the wasm memory, because QuickJS's own limit misses most of an array. Nothing is freed:
 * the caller terminates the thread when the script ends, and must also do so at the deadline,
 * because some built-in functions cannot be interrupted.
 */
export async function prepareSandbox(
  wasmBinary?: ArrayBuffer,
): Promise<(job: ScriptJob, limitMs?: number) => ScriptOutcome> {
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * PAGES_PER_MEGABYTE,
    maximum: SCRIPT_LIMITS.megabytes * PAGES_PER_MEGABYTE,
  });
  let isFull = false;
  const grow = wasmMemory.grow.bind(wasmMemory);
  // With no memory left, QuickJS cannot even make the error that would say so.
  wasmMemory.grow = (pages) => {
    isFull = true;
    const previous = grow(pages);
    isFull = false;
    return previous;
  };
  const runtime = (
    await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory, wasmBinary }))
  ).newRuntime();
  runtime.setMaxStackSize(STACK_BYTES);
  const vm = runtime.newContext();

  return (job, limitMs = OWN_LIMIT_MS) => {
    const deadline = performance.now() + limitMs;
    let printed = "";
    let stop: "out-of-time" | "too-much-output" | undefined;
    runtime.setInterruptHandler(() => {
      if (performance.now() > deadline) stop ??= "out-of-time";
      return stop !== undefined;
    });
    const print = (line: string) => {
      if (printed.length + line.length > SCRIPT_LIMITS.outputCharacters) stop ??= "too-much-output";
      else printed += `${line}\n`;
    };
    let ending: ScriptEnding;
    try {
      ending = run(vm, job, print);
    } catch (thrown) {
      ending = { kind: "threw", message: String(thrown) };
    }
    // An error at the end of a function's body is found on the line that the wrapper adds.
    if (ending.kind === "threw" && ending.line)
      ending.line = Math.min(ending.line, job.source.split("\n").length);
    if (stop) return { kind: stop, printed };
    const ranOut =
      ending.kind !== "returned" &&
      (isFull || ("message" in ending && ending.message.includes("out of memory")));
    return { ...(ranOut ? { kind: "out-of-memory" } : ending), printed };
  };
}

function run(vm: QuickJSContext, job: ScriptJob, print: (line: string) => void): ScriptEnding {
  const printer = vm.newFunction("print", (line) => print(vm.getString(line)));
  const input = vm.newString(JSON.stringify(job.input) ?? "");
  const serialise = vm
    .callFunction(vm.evalCode(PRELUDE, "prelude.js").unwrap(), vm.undefined, printer, input)
    .unwrap();

  // A script that says `return` is a function's body; any other gives its last value.
  const asScript = vm.evalCode(job.source, FILE, ASYNC | COMPILE_ONLY);
  const isBody = asScript.error !== undefined && describeError(vm, asScript.error).message.includes("return");
  const wrapped = (text: string) => (isBody ? `(async () => {${text}\n})()` : text);
  function compiles(text: string): boolean {
    const compiled = vm.evalCode(wrapped(text), FILE, ASYNC | COMPILE_ONLY);
    compiled.dispose();
    return compiled.error === undefined;
  }
  const usesPromises = !job.checkOnly && /\b(?:async|Promise)\b/.test(job.source);
  const listDropped = usesPromises ? vm.evalCode(TRACKER, "prelude.js").unwrap() : undefined;
  const source = wrapped(usesPromises ? withCallsNoted(job.source, compiles) : job.source);
  const started = vm.evalCode(source, FILE, job.checkOnly ? ASYNC | COMPILE_ONLY : ASYNC);
  if (started.error) return describeError(vm, started.error);
  if (job.checkOnly) return { kind: "returned", value: undefined };

  vm.runtime.executePendingJobs();
  const finished = vm.getPromiseState(started.value);
  // The last value comes wrapped as `{ value }`, and may be a promise itself.
  const last =
    finished.type === "fulfilled" ? vm.getPromiseState(vm.getProp(finished.value, "value")) : finished;
  if (last.type === "rejected") return describeError(vm, last.error);
  const dropped = listDropped && firstRejection(vm, vm.callFunction(listDropped, vm.undefined).unwrap());
  if (dropped) return { ...dropped, message: `${dropped.message}, in a promise that nothing awaited` };
  if (last.type === "pending") return { kind: "never-settled" };

  const json = vm.callFunction(serialise, vm.undefined, last.value);
  if (json.error) return describeError(vm, json.error);
  if (vm.getNumber(vm.getProp(json.value, "length")) > SCRIPT_LIMITS.outputCharacters)
    return { kind: "too-much-output" };
  return { kind: "returned", value: parseJson(vm.getString(json.value)) };
}

function firstRejection(vm: QuickJSContext, promises: QuickJSHandle) {
  const count = vm.getNumber(vm.getProp(promises, "length"));
  for (let index = 0; index < count; index++) {
    const state = vm.getPromiseState(vm.getProp(promises, index));
    if (state.type === "rejected") return describeError(vm, state.error);
  }
  return undefined;
}

function describeError(vm: QuickJSContext, handle: QuickJSHandle): ScriptEnding & { kind: "threw" } {
  const thrown: unknown = vm.dump(handle);
  const capped = (text: string) => text.slice(0, SCRIPT_LIMITS.outputCharacters);
  if (!isJsonObject(thrown) || typeof thrown.name !== "string" || typeof thrown.message !== "string")
    return { kind: "threw", message: capped(`Uncaught ${JSON.stringify(thrown)}`) };
  const line = /script\.js:(\d+)/.exec(String(thrown.stack))?.[1];
  const message = capped(`${thrown.name}: ${thrown.message}`);
  return { kind: "threw", message, ...(line && { line: Number(line) }) };
}
