import { isJsonObject, type JsonObject, parseJson } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import { withPlainSpaces } from "../../agent/spaces.ts";
import { API_READERS, isRequest, readRequest } from "../../apis/index.ts";
import type { Capture, Traffic } from "./capture.ts";
import { linesOf, literalsIn } from "./literals.ts";

interface Section {
  kind: "request" | "response";
  text: string;
  time?: number;
}

const EVENT_LINE = /^(?:data:|event:|: )/;
const HISTORY_KEY = /^(?:messages|input|contents|system|instructions)$/;
const DAY_MS = 86_400_000;

/**
 * Reads a log in which a marker comes before each request and response. The marker's pattern has the
 * groups `request` and `response`, and perhaps `prefix` and `time` (HH:MM:SS); a match with
 * neither of the first two ends a section.
 */
export function readLog(text: string, marker: RegExp, omit: (sentence: string) => void): Capture[] {
  const captures: Capture[] = [];
  let unreadable = 0;
  for (const { requests, responses } of rounds(sectionsOf(text, marker))) {
    // Requests that overlap are answered in order; with too few answers, the earlier ones got none.
    const unanswered = Math.max(0, requests.length - responses.length);
    for (const [at, request] of requests.entries()) {
      const capture = captureOf(request, responses[at - unanswered], captures.at(-1));
      if (capture) captures.push(capture);
      else unreadable++;
    }
    unreadable += Math.max(0, responses.length - requests.length);
  }
  if (unreadable > 0)
    omit(say`Exchanges left out because their request is missing or unreadable: ${unreadable}.`);
  return captures;
}

function sectionsOf(text: string, marker: RegExp): Section[] {
  const matches = [...text.matchAll(marker)];
  const clock = createClock();
  return matches.flatMap(({ 0: heading, index, groups = {} }, at): Section[] => {
    if (!groups.request && !groups.response) return [];
    return [
      {
        kind: groups.request ? "request" : "response",
        text: withoutPrefix(text.slice(index + heading.length, matches[at + 1]?.index), groups.prefix),
        time: groups.time === undefined ? undefined : clock(groups.time),
      },
    ];
  });
}

/** A logger or `docker compose` puts what stands before a marker on the other lines too, with other digits. */
function withoutPrefix(text: string, prefix = ""): string {
  const shapeOf = (start: string) => start.replace(/\d/g, "0").trimEnd();
  const shape = shapeOf(prefix);
  if (!shape) return text;
  return Array.from(linesOf(text), (line) =>
    shapeOf(line.slice(0, prefix.length)) === shape ? line.slice(prefix.length) : line,
  ).join("\n");
}

/** A log that has times but no date is placed on today's, so that its durations survive. */
function createClock(): (time: string) => number {
  let previous = -Infinity;
  let days = 0;
  return (time) => {
    const [hours = 0, minutes, seconds] = time.split(":").map(Number);
    const today = new Date().setHours(hours, minutes, seconds, 0);
    if (today < previous - DAY_MS / 2) days++;
    previous = today;
    return today + days * DAY_MS;
  };
}

function rounds(sections: Section[]): { requests: Section[]; responses: Section[] }[] {
  const all = [];
  for (const section of sections) {
    let round: { requests: Section[]; responses: Section[] } | undefined = all.at(-1);
    if (!round || (section.kind === "request" && round.responses.length > 0))
      all.push((round = { requests: [], responses: [] }));
    (section.kind === "request" ? round.requests : round.responses).push(section);
  }
  return all;
}

function captureOf(
  request: Section,
  response: Section | undefined,
  previous: Capture | undefined,
): Capture | undefined {
  for (const { value, verbatim, flaw } of literalsIn(request.text)) {
    if (!isRequest(value)) continue;
    const endsEarly = flaw === "cut" || flaw === "broken";
    if (endsEarly && !response && previous && isStump(value, previous.request)) return undefined;
    return {
      request: value,
      requestElided: flaw !== undefined,
      traffic: {
        body: verbatim,
        startedAt: request.time,
        endedAt: response?.time,
        ...responseOf(response?.text ?? ""),
      },
    };
  }
  return undefined;
}

/**
 * Whether a request is cut within the messages that it repeats from the one before. They would match none
 * of the earlier ones, and so pass for another conversation or a branch.
 */
function isStump(cut: JsonObject, previous: JsonObject): boolean {
  const count = (request: JsonObject) => readRequest(request).messages.length;
  const isCutInHistory = count(cut) === 0 || HISTORY_KEY.test(Object.keys(cut).at(-1) ?? "");
  return isCutInHistory && count(cut) <= count(previous) + 1;
}

function responseOf(text: string): Pick<Traffic, "response" | "responseElided"> {
  let response = "";
  let responseElided = false;
  for (const line of linesOf(text)) {
    const trimmed = line.trim();
    if (EVENT_LINE.test(trimmed))
      response += mendedEvent(trimmed) + (trimmed.startsWith("event:") ? "\n" : "\n\n");
    else if (/^(?:\.{3,}|…+)$/.test(trimmed)) responseElided = true;
    if (/^data: ?\[DONE\]$/.test(trimmed)) break;
  }
  if (response) return { response, responseElided };
  for (const { value, verbatim, flaw } of literalsIn(text)) {
    if (isJsonObject(value) && (value.error || API_READERS.some((api) => api.ownsEvent(value))))
      return { response: verbatim ?? JSON.stringify(value), responseElided: flaw !== undefined };
  }
  return { response: "" };
}

/** An event copied from a web page has no-break spaces, which JSON does not take for white space. */
function mendedEvent(line: string): string {
  const isBroken = line.includes("\u00a0") && parseJson(line.slice("data:".length).trim()) === undefined;
  return isBroken ? withPlainSpaces(line) : line;
}
