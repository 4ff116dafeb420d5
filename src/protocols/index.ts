import type { Protocol } from "../agent/protocol.ts";
import type { ProtocolName } from "../agent/settings.ts";
import { createNativeDecoder } from "./native/decoder.ts";
import { describeNativeTool, encodeNative } from "./native/encode.ts";
import { createXmlDecoder } from "./xml/decoder.ts";
import { describeXmlTool } from "./xml/describe-tool.ts";
import { encodeXml } from "./xml/encode.ts";

export const protocols: Record<ProtocolName, Protocol> = {
  native: {
    name: "native",
    encode: encodeNative,
    createDecoder: createNativeDecoder,
    describeTool: describeNativeTool,
  },
  xml: { name: "xml", encode: encodeXml, createDecoder: createXmlDecoder, describeTool: describeXmlTool },
};
