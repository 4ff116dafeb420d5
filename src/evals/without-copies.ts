import { FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import { toolKey } from "../agent/tool.ts";
import type { Case, ExpectedCall } from "./suite.ts";

/**
 * A case as a suite that follows a server holds it: with no definitions, and with that server's tools called by
 * name alone. Throws if it expects a call of some other tool, which no run would offer.
 */
export function withoutCopies(
  testCase: Case,
  server: { name: string; toolNames: ReadonlySet<string> },
): Case {
  const { tools: _copies, messages, results, expect, ...rest } = testCase;
  const isOwn = (call: ExpectedCall) => call.server === server.name || server.toolNames.has(call.name);
  const stranger = expect.calls?.find((call) => !isOwn(call));
  if (stranger) {
    throw new FailureError({
      code: "bad-suite",
      message: say`The case ${testCase.id} expects ${toolKey(stranger)}, which is no tool of ${server.name}.`,
      remedy: say`Take that call out, or keep the case in a suite that follows no server.`,
    });
  }
  const byName = <Call extends ExpectedCall>(call: Call): Call =>
    isOwn(call) ? { ...call, server: undefined } : call;
  const nameOf = (key: string) =>
    key.startsWith(`${server.name}/`) ? key.slice(server.name.length + 1) : key;
  return {
    ...rest,
    messages: messages.map((message) => ({ ...message, calls: message.calls?.map(byName) })),
    results: results?.map(byName),
    expect: { ...expect, calls: expect.calls?.map(byName), forbidden: expect.forbidden?.map(nameOf) },
  };
}
