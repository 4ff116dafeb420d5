import { JsonScanner } from "../../agent/json-scanner.ts";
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

export function opensDialectCall(tag: Tag): boolean {
  return DIALECTS.some(({ open }) => open.test(tag.text));
}

/** Reads the call that `tag`, which comes next, opens in another dialect, or reads nothing. */
export function* readDialectCall(scanner: Scanner, tag: Tag): Reading<RawCall | undefined> {
  const candidates = DIALECTS.filter(({ open }) => open.test(tag.text));
  if (candidates.length === 0) return undefined;
  const start = scanner.offset;
  scanner.skip(tag.text.length);
  const isEmpty = tag.kind === "empty";
  if (!isEmpty) yield* scanner.skipSpace();
  const dialect = candidates.find(({ first }) => isEmpty || first.test(scanner.next));
  if (dialect) {
    const last = isEmpty ? tag : yield* readBody(scanner, tag, dialect);
    const body = scanner.slice(start + tag.text.length);
    const closed = isEmpty || last?.kind === "close";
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

/** Reads up to the tag that closes the call or opens the next one, which is left unread. */
function* readBody(
  scanner: Scanner,
  { name }: Tag,
  { open, wrapper, json }: Dialect,
): Reading<Tag | undefined> {
  const body = new JsonScanner({ oneLineStrings: true });
  const follow = (text: string) => body.push(json ? text : "");
  for (let tag, nested = 0; (tag = yield* scanner.untilTag(follow));) {
    if (!body.inString) {
      if (open.test(tag.text) || (tag.kind === "close" && wrapper?.test(tag.name))) return tag;
      if (tag.name === name && tag.kind === "open") nested++;
      if (tag.name === name && tag.kind === "close" && nested-- === 0) return tag;
    }
    follow(tag.text);
    scanner.skip(tag.text.length);
  }
  return undefined;
}
