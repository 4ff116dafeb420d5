import { FailureError } from "../agent/failure.ts";
import type { Protocol } from "../agent/protocol.ts";
import { say } from "../agent/say.ts";
import type { CallFormat } from "../agent/settings.ts";
import type { ToolDefinition } from "../agent/tool.ts";
import { callsInText, DEFAULT_DIALECT, DIALECT_NAMES, isProtocolName } from "./catalogue.ts";
import { WRITTEN_DIALECTS } from "./dialects/all.ts";
import type { WrittenDialect } from "./dialects/dialect.ts";
import { createNativeDecoder } from "./native/decoder.ts";
import { describeNativeTool, encodeNative } from "./native/encode.ts";
import { createXmlDecoder } from "./xml/decoder.ts";
import { encodeXml } from "./xml/encode.ts";
import { Vocabulary } from "./xml/vocabulary.ts";

const native: Protocol = {
  format: { protocol: "native" },
  hasCompletionTag: false,
  encode: encodeNative,
  createDecoder: createNativeDecoder,
  describeTool: describeNativeTool,
};

const vocabularies = new WeakMap<readonly ToolDefinition[], Vocabulary>();

/** Remembered, since each of a long list's tools is described in turn. */
function vocabularyOf(tools: readonly ToolDefinition[]): Vocabulary {
  const vocabulary = vocabularies.get(tools) ?? new Vocabulary(tools);
  vocabularies.set(tools, vocabulary);
  return vocabulary;
}

function xmlIn(dialect: WrittenDialect): Protocol {
  return {
    format: { protocol: "xml", dialect: dialect.name },
    hasCompletionTag: true,
    encode: (history, prompt) => encodeXml(history, prompt, dialect),
    createDecoder: (prompt, onDelta) => createXmlDecoder(prompt, dialect, onDelta),
    describeTool: (tool, offered = [tool]) => dialect.describeTool(tool, vocabularyOf(offered)),
  };
}

/** Throws a `FailureError` for a name that a program or a file has made up. */
export function protocolFor(format: CallFormat): Protocol {
  const name: string = format.protocol;
  if (isProtocolName(name)) return callsInText(format) ? xmlIn(dialectNamed(format.dialect)) : native;
  throw new FailureError({
    code: "unknown-protocol",
    message: `There is no protocol named "${name}".`,
    remedy: `Use "xml" or "native".`,
  });
}

export function dialectNamed(name: string = DEFAULT_DIALECT): WrittenDialect {
  const dialect = WRITTEN_DIALECTS.find((it) => it.name === name);
  if (dialect) return dialect;
  throw new FailureError({
    code: "unknown-dialect",
    message: say`There is no dialect named "${name}".`,
    remedy: say`Use one of these: ${DIALECT_NAMES.join(", ")}.`,
  });
}
