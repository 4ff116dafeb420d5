// Plays a user of the product's MCP module: adds the server, signs in whenever it asks, and tries
// everything that it offers. The suite judges the traffic.
import { FailureError } from "../../src/agent/failure.ts";
import { isJsonObject, type JsonObject } from "../../src/agent/json.ts";
import type { Tool } from "../../src/agent/tool.ts";
import { fetchAttachable } from "../../src/mcp/attachables.ts";
import type { Elicit } from "../../src/mcp/call.ts";
import { ServerConnection } from "../../src/mcp/connection.ts";
import { serverTools } from "../../src/mcp/server-tools.ts";
import { callTool } from "../mcp/open-server.ts";
import { keptInMemory, signInAsAsked } from "../support/sign-in-user.ts";

interface Context {
  client_id?: string;
  client_secret?: string;
  toolCalls?: { name: string; arguments: JsonObject }[];
}

const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}") as Context;
/** The suite expects this very address as a client id, and never fetches it. */
const METADATA_DOCUMENT = "https://conformance-test.local/client-metadata.json";

const connection = new ServerConnection(
  {
    name: "conformance",
    url: process.argv.at(-1) ?? "",
    oauthClient: { id: context.client_id ?? METADATA_DOCUMENT, secret: context.client_secret },
  },
  { canElicit: true, signIn: keptInMemory() },
);

/** Fills in only what is required, which leaves the defaults to the product. */
const elicit: Elicit = async (question) => ({
  action: "accept",
  ...(question.mode === "form" && { content: sampleOf(question.schema) as Record<string, string> }),
});

function sampleOf(schema: JsonObject): JsonObject {
  const properties = isJsonObject(schema.properties) ? schema.properties : {};
  const samples: JsonObject = { number: 2, integer: 2, boolean: true, array: [], string: "sample" };
  const required = Array.isArray(schema.required) ? schema.required.map(String) : [];
  const sample = (property: unknown) => (isJsonObject(property) && samples[String(property.type)]) || {};
  return Object.fromEntries(required.map((name) => [name, sample(properties[name])]));
}

function callsFor(tools: Tool[]): { name: string; arguments: JsonObject }[] {
  if (process.env.MCP_CONFORMANCE_SCENARIO !== "json-schema-2020-12-preservation")
    return (
      context.toolCalls ?? tools.map(({ name, inputSchema }) => ({ name, arguments: sampleOf(inputSchema) }))
    );
  const [focal, echo] = tools;
  return [{ name: echo?.name ?? "", arguments: { schema: focal?.inputSchema } }];
}

await connection.refresh();
while (await signInAsAsked(connection));

const tools = serverTools(connection, elicit);
for (const call of callsFor(tools)) {
  do console.log(call.name, (await callTool(tools, call.name, call.arguments)).output);
  while (await signInAsAsked(connection));
}

const { resources = [], prompts = [] } = connection.state.catalog ?? {};
for (const { uri } of resources)
  await fetchAttachable(connection, { kind: "resource", key: uri, values: {} }, {});
for (const { name } of prompts)
  await fetchAttachable(connection, { kind: "prompt", key: name, values: {} }, {});

await connection.close();
if (connection.state.failure) throw new FailureError(connection.state.failure);
