import { isJsonObject } from "../agent/json.ts";
import type { Suite } from "./suite.ts";

const WIDTH = 160;

/** A suite as a file that reads well in a review: each field of a case has its own line, and takes more only if it is long. */
export function writeSuite(suite: Suite): string {
  const opened = new Set<unknown>([suite, suite.cases, ...suite.cases, suite.server, suite.server?.seen]);

  function write(value: unknown, indent: string): string {
    const entries = Array.isArray(value) || isJsonObject(value) ? Object.entries(value) : [];
    const inner = `${indent}  `;
    const label = (key: string) => (Array.isArray(value) ? "" : `${JSON.stringify(key)}: `);
    const items = entries.flatMap(([key, item]) =>
      item === undefined ? [] : label(key) + write(item, inner),
    );
    if (items.length === 0) return JSON.stringify(value);
    const [open, close] = Array.isArray(value) ? "[]" : "{}";
    const line = `${open}${items.join(", ")}${close}`;
    if (!opened.has(value) && line.length <= WIDTH && !line.includes("\n")) return line;
    return `${open}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${close}`;
  }

  return `${write(suite, "")}\n`;
}
