import { FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";

/** For one answer with all that its stream carries before it, or for all pages of one list. */
const MAX_MEGABYTES = 64;
export const MAX_BYTES = MAX_MEGABYTES * 1e6;
const MAX_EVENTS = 50_000;
export const MAX_PAGES = 500;

/** What a server may still send for one answer. Both methods throw once it has sent more. */
export class Allowance {
  readonly #server: string;
  #bytes = 0;
  #events = 0;

  constructor(server: string) {
    this.#server = server;
  }

  spendBytes(count: number): void {
    if ((this.#bytes += count) > MAX_BYTES) throw tooManyBytes(this.#server);
  }

  spendEvent(): void {
    if (++this.#events <= MAX_EVENTS) return;
    throw new FailureError({
      code: "mcp-too-large",
      message: say`The MCP server ${this.#server} sent more than ${MAX_EVENTS.toLocaleString("en")} events for one answer, which is the limit, so the rest was not read.`,
      remedy: say`Have it report progress and log less often. A call may have taken effect all the same.`,
    });
  }

  renew(): void {
    this.#bytes = this.#events = 0;
  }
}

export function tooManyBytes(server: string): FailureError {
  return new FailureError({
    code: "mcp-too-large",
    message: say`The MCP server ${server} sent more than ${MAX_MEGABYTES} MB for one answer, which is the limit, so the rest was not read.`,
    remedy: say`Have it send less at a time, or a link to a resource. A call may have taken effect all the same.`,
  });
}

export function tooManyPages(server: string): FailureError {
  return new FailureError({
    code: "mcp-too-large",
    message: say`A list of the MCP server ${server} has more than ${MAX_PAGES} pages, which is the limit.`,
    remedy: say`Have it put more on each page, and leave nextCursor out of the last one.`,
  });
}
