import type { Reading, Scanner, Tag } from "../reading/scanner.ts";
import type { Dialect, RawCall } from "./dialect.ts";
import { dsml } from "./dsml.ts";
import { glm } from "./glm.ts";
import { hermes } from "./hermes.ts";
import { invoke } from "./invoke.ts";
import { qwenCoder } from "./qwen-coder.ts";

const DIALECTS: readonly Dialect[] = [hermes, glm, qwenCoder, invoke, dsml];

export function isWrapper(tag: Tag): boolean {
  return DIALECTS.some(({ wrapper }) => wrapper?.test(tag.name));
}

/** Reads the call that `tag`, which comes next, opens in another dialect, or reads nothing. */
export function* readDialectCall(scanner: Scanner, tag: Tag): Reading<RawCall | undefined> {
  const candidates = DIALECTS.filter(({ open }) => open.test(tag.text));
  if (candidates.length === 0) return undefined;
  const start = scanner.offset;
  scanner.skip(tag.text.length);
  yield* scanner.skipSpace();
  const dialect = candidates.find(({ first }) => first.test(scanner.next));
  if (dialect) {
    let last: Tag | undefined;
    while (
      (last = yield* scanner.untilTag()) &&
      last.name !== tag.name &&
      !(last.kind === "close" && dialect.wrapper?.test(last.name))
    )
      scanner.skip(last.text.length);
    const body = scanner.slice(start + tag.text.length);
    const closed = last?.kind === "close";
    if (last?.kind === "close") scanner.skip(last.text.length);
    const call = dialect.parse(body, dialect.open.exec(tag.text)?.[1] ?? "", closed);
    if (call)
      return {
        dialect: dialect.name,
        body,
        ...call,
        ...(!last && scanner.interrupted && { flaw: "cut-off" }),
      };
  }
  scanner.backTo(start);
  return undefined;
}
