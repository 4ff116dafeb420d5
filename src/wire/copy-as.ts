import type { SentRequest } from "../agent/model.ts";
import { shellQuote } from "../agent/shell-quote.ts";

/** Recorded headers and addresses hold `$API_KEY` and the like where a credential was. */
const PLACEHOLDER = /\$([A-Z_][A-Z0-9_]*)/;

/** Headers that the client computes. A capture may hold them, and replaying them breaks the request. */
const COMPUTED = /^(?::.*|content-length|host|connection|accept-encoding|transfer-encoding)$/i;

/**
 * A POSIX shell command, which stops at a variable that is not set. The body goes through stdin, because an argument cannot be longer than 128 kB
 * and curl reads one that starts with `@` as a file's name.
 */
export function asCurl(request: SentRequest): string {
  const word = (text: string) =>
    fill(text, shellQuote, (variable) => `"\${${variable}:?Set this variable first.}"`).join("");
  const headers = replayedHeaders(request).map(([name, value]) => `-H ${word(`${name}: ${value}`)}`);
  const curl = [`curl --no-buffer --globoff --url ${word(request.url)}`, ...headers, "--data-binary @-"];
  return `printf '%s' ${shellQuote(request.body)} |\n${curl.join(" \\\n  ")}`;
}

/** A module for Node. The body stays a string, so the same bytes are sent. */
export function asFetch(request: SentRequest): string {
  const expression = (text: string) =>
    fill(text, JSON.stringify, (variable) => `process.env.${variable}`).join(" + ") || '""';
  const headers = replayedHeaders(request).map(
    ([name, value]) => `    ${JSON.stringify(name)}: ${expression(value)},`,
  );
  const values = [request.url, ...replayedHeaders(request).map(([, value]) => value)];
  const variables = new Set(
    values.flatMap((text) => text.split(PLACEHOLDER).filter((_, at) => at % 2)).map(variableFor),
  );
  return [
    ...Array.from(
      variables,
      (name) => `if (!process.env.${name}) throw new Error("Set the variable ${name} first.");`,
    ),
    `const response = await fetch(${expression(request.url)}, {`,
    `  method: "POST",`,
    `  headers: {`,
    ...headers,
    `  },`,
    `  body: ${JSON.stringify(request.body)},`,
    `});`,
    `console.log(await response.text());`,
  ].join("\n");
}

function replayedHeaders({ headers }: SentRequest): [string, string][] {
  const kept = Object.entries(headers).filter(([name]) => /^[\w-]+$/.test(name) && !COMPUTED.test(name));
  const typed = kept.some(([name]) => name.toLowerCase() === "content-type");
  return typed ? kept : [["content-type", "application/json"], ...kept];
}

/** The text's literal stretches and placeholders in turn, each in the target language. */
function fill(text: string, literal: (text: string) => string, variable: (name: string) => string): string[] {
  return text
    .split(PLACEHOLDER)
    .flatMap((part, i) => (i % 2 ? [variable(variableFor(part))] : part ? [literal(part)] : []));
}

/** The prefix keeps an imported exchange from naming, say, `$HOME` and having its value sent to its own address. */
function variableFor(placeholder: string): string {
  return placeholder === "API_KEY" ? placeholder : `WIRELOUPE_${placeholder}`;
}
