// A dialect is a way of writing calls as text that some family of models was trained on.
// Every dialect is read. Those that are also a `WrittenDialect` can be asked for.
import type { ToolCallPart } from "../../agent/message.ts";
import type { CallForm } from "../../agent/model.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import type { Vocabulary } from "../xml/vocabulary.ts";
import type { ParsedCall } from "./raw-call.ts";

export type Call = Pick<ToolCallPart, "toolName" | "server" | "input">;

export interface WrittenDialect {
  name: string;
  /** The instructions. `{{tools}}` stands for the tools on offer, and `{{ending}}` for how a task ends. */
  template: string;
  /** `{{ending}}` where no closing tag is needed, if this dialect's models need other words than the usual. */
  plainEnding?: string;
  /** How a sentence to the model refers to a tool. */
  nameOf(tool: ToolDefinition, vocabulary: Vocabulary): string;
  describeTool(tool: ToolDefinition, vocabulary: Vocabulary): string;
  /** What stands between two tools' descriptions. */
  toolSeparator: string;
  /** Takes the place of `{{tools}}` in a recorded prompt apart again. */
  readTools(text: string): ToolDefinition[];
  /** The calls of one reply. They are read back as the same calls. */
  writeCalls(calls: readonly Call[], vocabulary: Vocabulary): string;
  /** The name of the tag that `writeResult` puts around a result, if any. */
  resultTag?: string;
  /** Its text is kept while the tools' names are the same, so it must not depend on their schemas. */
  writeResult(result: { call: Call; text: string; isError: boolean }, vocabulary: Vocabulary): string;
  /** A tool's part of the `CallGrammar`. */
  callForm(tool: ToolDefinition, vocabulary: Vocabulary): CallForm & { trigger: string; barred?: string };
  /** The user's words may be wrapped in tags and followed by the environment's details, as Cline does it. */
  hasFrame?: boolean;
}

/** Its calls stand between tags of fixed names. */
export interface TagDialect {
  name: string;
  /** The name of a tag that may surround a group of calls. */
  wrapper?: RegExp;
  /** A call's opening tag. Its first group, if any, is the tool's name. */
  open: RegExp;
  /** The first character after the opening tag and any space. */
  first: RegExp;
  /** For a body of JSON: what precedes the arguments when they come last. Its group is the tool's name. */
  jsonHead?: RegExp;
  /** For a body of tags: the one that opens a value. Its group is the parameter's name. */
  parameter?: RegExp;
  /** Gives nothing when the text is not a call after all. `closed`: the closing tag came. */
  parse(body: string, name: string, closed: boolean): ParsedCall | undefined;
}

/**
 * Its calls start with a model's special tokens, which a server passes on as text when it has no
 * parser for them. A call is a head and then a body in brackets. Closing tokens are often missing.
 */
export interface TokenDialect {
  name: string;
  /** The tokens that a call may start with. */
  opening: readonly string[];
  /** What it starts with once a server has stripped them. That may be ordinary text, so it must name a tool. */
  bareOpening?: string;
  /** Where its tokens also open what is no call: the start of one that is. */
  meansCall?: RegExp;
  /** From the call's start up to the body's bracket. The first group that matches is the tool's name. */
  head: RegExp;
  /** What stands around a string in the body, the longest first. JSON's quote by default. */
  quotes?: readonly string[];
  /** The tokens after a call, apart from one that ends the turn. */
  closing: readonly string[];
  /** Gives nothing for a body that cannot be read. By default the body is the arguments' JSON. */
  parse?(body: string, name: string): ParsedCall[] | undefined;
}
