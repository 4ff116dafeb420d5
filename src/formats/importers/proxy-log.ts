import { say } from "../../agent/say.ts";
import type { Importer } from "../capture/capture.ts";
import { readLog } from "../capture/read-log.ts";

/** A logger's prefix or an ordinal (第一次) may come first. A quote may not: that is a message's text. */
const MARKER = /^(?<prefix>[^"'\n]{0,120}?)(?:第.次)?模型(?:(?<request>请求)|(?<response>返回|响应))[：:]/gm;

/** The `llm.log` of a logging proxy: 模型请求： and the body, then 模型返回： and the stream. */
export const proxyLog: Importer = {
  format: "proxy-log",
  label: say`Read from a proxy's log.`,
  isLog: true,
  read: ({ text }, omit) => (text.includes("模型请求") ? readLog(text, MARKER, omit) : []),
};
