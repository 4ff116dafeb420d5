import type { RawCall } from "../dialect.ts";

export type ParsedCall = Pick<RawCall, "name" | "arguments" | "flaw">;

/**
 * A way of writing calls with a model's special tokens, which a server passes on as text when it has
 * no parser for them. A call is a head and then a body in brackets. Closing tokens are often missing.
 */
export interface TokenDialect {
  name: string;
  /** The tokens that a call may start with. */
  opening: readonly string[];
  /** What it starts with once a server has stripped them. That may be ordinary text, so it must name a tool. */
  bareOpening?: string;
  /** From the call's start up to the body's bracket. The first group that matches is the tool's name. */
  head: RegExp;
  /** What stands around a string in the body, the longest first. JSON's quote by default. */
  quotes?: readonly string[];
  /** The tokens after a call, apart from one that ends the turn. */
  closing: readonly string[];
  /** Gives nothing for a body that cannot be read. By default the body is the arguments' JSON. */
  parse?(body: string, name: string): ParsedCall[] | undefined;
}
