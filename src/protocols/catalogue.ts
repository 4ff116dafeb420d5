// What the rest of the program may know of the protocols. The page loads it at its start, so it imports no protocol.
import { say } from "../agent/say.ts";
import type { CallFormat, ProtocolName, Settings } from "../agent/settings.ts";

interface ProtocolFacts {
  label: string;
  summary: string;
  /** Tools are described in the prompt and calls stand in the reply's text, in a dialect. */
  callsInText: boolean;
}

export const PROTOCOLS: Record<ProtocolName, ProtocolFacts> = {
  xml: {
    label: "XML",
    summary: say`Tools are described in the prompt and called with tags`,
    callsInText: true,
  },
  native: {
    label: say`Function calling`,
    summary: say`Tools go in the request's own tools field`,
    callsInText: false,
  },
};

export const XML_MODE = "xml" satisfies ProtocolName;
export const FUNCTION_CALLING = "native" satisfies ProtocolName;
export const PROTOCOL_NAMES = [XML_MODE, FUNCTION_CALLING] as const;

/** The dialects that XML mode can write, each with a glimpse of a call. It reads others too. */
export const DIALECT_SAMPLES = {
  cline: "<name><key>…",
  hermes: '<tool_call>{"name": …',
  "qwen-coder": "<function=name><parameter=key>…",
  invoke: '<invoke name="…"><parameter …',
};

export type DialectName = keyof typeof DIALECT_SAMPLES;

export const DIALECT_NAMES = Object.keys(DIALECT_SAMPLES) as DialectName[];
export const DEFAULT_DIALECT: DialectName = "cline";

/** Function calling, then XML mode in each dialect. */
export const CALL_FORMATS: readonly CallFormat[] = [
  { protocol: FUNCTION_CALLING },
  ...DIALECT_NAMES.map((dialect): CallFormat => ({ protocol: XML_MODE, dialect })),
];

export function isProtocolName(name: string): name is ProtocolName {
  return Object.hasOwn(PROTOCOLS, name);
}

export function isDialectName(name: string): name is DialectName {
  return Object.hasOwn(DIALECT_SAMPLES, name);
}

export function callsInText(format: Partial<CallFormat> | undefined): boolean {
  return format?.protocol !== undefined && PROTOCOLS[format.protocol].callsInText;
}

export function otherProtocol(name: ProtocolName): ProtocolName {
  return name === XML_MODE ? FUNCTION_CALLING : XML_MODE;
}

/** The other protocol, in the dialect that these settings would use. */
export function otherFormat({ protocol, dialect }: CallFormat): CallFormat {
  return knownFormat({ protocol: otherProtocol(protocol), dialect });
}

/** The format of some settings or of a turn. It names a dialect exactly when its protocol has one. */
export function formatOf({ protocol, dialect = DEFAULT_DIALECT }: CallFormat): CallFormat {
  return callsInText({ protocol }) ? { protocol, dialect } : { protocol };
}

/** For showing a turn from somebody's file, which may name a dialect that we lack. */
export function knownFormat({ protocol, dialect }: CallFormat): CallFormat {
  return formatOf({
    protocol,
    dialect: dialect !== undefined && isDialectName(dialect) ? dialect : undefined,
  });
}

export function isSameFormat(one: CallFormat, other: CallFormat): boolean {
  return one.protocol === other.protocol && formatOf(one).dialect === formatOf(other).dialect;
}

/** The protocol's label and the dialect. The default dialect is named only `amongOthers`. */
export function labelOfFormat(format: CallFormat, amongOthers = false): string {
  const dialect = amongOthers ? formatOf(format).dialect : notableDialect(format);
  return PROTOCOLS[format.protocol].label + (dialect ? ` (${dialect})` : "");
}

export function notableDialect(format: CallFormat): string | undefined {
  const { dialect } = formatOf(format);
  return dialect === DEFAULT_DIALECT ? undefined : dialect;
}

/** An edited template teaches the dialect that it was written for, so another dialect gets its own. */
export function templateIn(
  settings: Pick<Settings, "dialect" | "xmlTemplate">,
  dialect: string | undefined,
): string | undefined {
  const isSame = (settings.dialect ?? DEFAULT_DIALECT) === (dialect ?? DEFAULT_DIALECT);
  return isSame ? settings.xmlTemplate : undefined;
}
