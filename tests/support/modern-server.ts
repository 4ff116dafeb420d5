import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import {
  acceptedContent,
  createMcpHandler,
  inputRequired,
  McpServer,
  ResourceTemplate,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { onCleanup } from "./cleanup.ts";
import { type HttpOptions, serveHttp } from "./loopback-http.ts";

export interface ModernOptions extends HttpOptions {
  /** `reject` makes it speak nothing but 2026-07-28. */
  legacy?: "stateless" | "reject";
  /** Sees each request first, and returns true if it has answered it. */
  gate?(request: IncomingMessage, response: ServerResponse): boolean;
}

const text = (value: string) => ({ content: [{ type: "text" as const, text: value }] });

/** A 2026-07-28 server on the official package. `events` lists what its tools have done. */
export async function startModern({ legacy = "reject", gate, ...options }: ModernOptions = {}) {
  const events: string[] = [];
  const added: string[] = [];

  function createLibrary(): McpServer {
    const server = new McpServer(
      { name: "library", version: "2.0.0" },
      { instructions: "Shelves are numbered from the door." },
    );
    server.registerTool(
      "books.find",
      { description: "Finds a book.", inputSchema: z.object({ title: z.string() }) },
      ({ title }) => {
        events.push(`found ${title}`);
        return text(`${title} is on shelf 7.`);
      },
    );
    server.registerTool("count", { outputSchema: z.object({ books: z.number() }) }, () => ({
      content: [],
      structuredContent: { books: 12 },
    }));
    server.registerTool(
      "branch",
      { inputSchema: z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) }) },
      ({ region }) => text(`There is a branch in ${region}.`),
    );
    server.registerTool("restock", {}, async ({ mcpReq }) => {
      const progressToken = mcpReq._meta?.progressToken ?? "";
      await mcpReq.notify({
        method: "notifications/progress",
        params: { progressToken, progress: 1, total: 4, message: "Unpacking" },
      });
      if (!mcpReq.signal.aborted) await once(mcpReq.signal, "abort");
      events.push("restock cancelled");
      return text("Stopped.");
    });
    server.registerTool("borrow", {}, ({ mcpReq: { inputResponses } }) => {
      const card = z.object({ reader: z.string(), weeks: z.number().int().min(1).default(2) });
      const answer = acceptedContent(inputResponses, "card", card);
      if (answer) return text(`Lent to ${answer.reader} for ${answer.weeks} weeks.`);
      if (inputResponses) return text("Not lent.");
      return inputRequired({
        inputRequests: { card: inputRequired.elicit({ message: "Who borrows it?", requestedSchema: card }) },
      });
    });
    server.registerTool("pay", {}, ({ mcpReq: { inputResponses } }) => {
      if (inputResponses) return text(JSON.stringify(inputResponses));
      const till = inputRequired.elicitUrl({ message: "Pay your fine.", url: `${http.origin}/till` });
      return inputRequired({ inputRequests: { till } });
    });
    for (const name of added) server.registerTool(name, {}, () => text(name));
    server.registerResource("Opening hours", "library://hours", {}, ({ href }) => ({
      contents: [{ uri: href, text: "Open from nine to five." }],
    }));
    server.registerResource(
      "Shelf",
      new ResourceTemplate("library://shelves/{number}", { list: undefined }),
      {},
      ({ href }, { number }) => ({
        contents: [{ uri: href, text: `Shelf ${String(number)} holds atlases.` }],
      }),
    );
    server.registerPrompt("recommend", { argsSchema: z.object({ genre: z.string() }) }, ({ genre }) => ({
      messages: [{ role: "user", content: { type: "text", text: `Recommend me some ${genre}.` } }],
    }));
    return server;
  }

  const handler = createMcpHandler(createLibrary, { legacy });
  onCleanup(handler.close);
  const serve = toNodeHandler(handler);
  const http = await serveHttp(
    (request, response) => gate?.(request, response) || serve(request, response),
    options,
  );
  return {
    ...http,
    events,
    addTool(name: string) {
      added.push(name);
      handler.notify.toolsChanged();
    },
  };
}
