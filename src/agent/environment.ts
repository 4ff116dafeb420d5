import type { Environment, Message } from "./message.ts";

/** The readings for a message that follows this history. */
export function readEnvironment(history: readonly Message[]): Environment {
  const turn = history.findLast((message) => message.turn?.usage ?? message.turn?.estimate)?.turn;
  const size = turn?.usage ?? turn?.estimate;
  return {
    time: localTime(new Date()),
    mode: "act",
    ...(size && { contextTokens: size.inputTokens + size.outputTokens }),
    ...(turn?.contextLimit !== undefined && { contextLimit: turn.contextLimit }),
  };
}

function localTime(now: Date): string {
  const minutes = -now.getTimezoneOffset();
  const clock = new Date(now.getTime() + minutes * 60_000).toISOString().slice(0, 19);
  const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return `${clock}${minutes < 0 ? "-" : "+"}${offset}`;
}
