// A small MCP server on the US National Weather Service's API, which needs no key.
// It speaks both 2026-07-28 and the older handshake, and sends the CORS headers that a page needs.
import { createServer } from "node:http";
import { localhostHostValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const API = process.env.WEATHER_API ?? "https://api.weather.gov";
const PORT = Number(process.env.PORT ?? 3002);
const FORECAST_PERIODS = 5;

/** The SDK turns what a tool throws into an error result, so the model gets to read these words. */
async function read(address, signal) {
  // The service refuses requests that do not name their program.
  const headers = { accept: "application/geo+json", "user-agent": "wireloupe-weather-example" };
  const response = await fetch(new URL(address, API), { headers, signal }).catch((error) => {
    throw new Error(`The weather service cannot be reached (${error.cause?.code ?? error.message}).`);
  });
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  throw new Error(`The weather service answered HTTP ${response.status}. ${problem.detail ?? ""}`.trim());
}

const textResult = (text) => ({ content: [{ type: "text", text }] });

function describeAlert({ properties: { event, severity, areaDesc, expires, description, instruction } }) {
  const heading = `${event} (${severity}) for ${areaDesc}, until ${expires}`;
  return [heading, description, instruction].filter(Boolean).join("\n");
}

function describePeriod({ name, temperature, temperatureUnit, detailedForecast }) {
  return `${name}, ${temperature} °${temperatureUnit}: ${detailedForecast}`;
}

function createWeatherServer() {
  const server = new McpServer(
    { name: "weather", version: "1.0.0" },
    { instructions: "These tools cover the United States and its territories only." },
  );

  server.registerTool(
    "get_alerts",
    {
      description: "Lists the weather alerts that are in force in a US state.",
      inputSchema: z.object({ state: z.string().length(2).describe("The state's postal code, such as TX") }),
      annotations: { readOnlyHint: true },
    },
    async ({ state }, { mcpReq }) => {
      const area = state.toUpperCase();
      const { features } = await read(`/alerts/active?${new URLSearchParams({ area })}`, mcpReq.signal);
      return textResult(features.map(describeAlert).join("\n\n") || `No alerts are in force in ${area}.`);
    },
  );

  server.registerTool(
    "get_forecast",
    {
      description: "Gives the forecast for the next few days at a place in the US.",
      inputSchema: z.object({
        latitude: z.number().min(-90).max(90).describe("Degrees north, such as 30.27"),
        longitude: z.number().min(-180).max(180).describe("Degrees east, such as -97.74"),
      }),
      annotations: { readOnlyHint: true },
    },
    async ({ latitude, longitude }, { mcpReq }) => {
      const point = await read(`/points/${latitude.toFixed(4)},${longitude.toFixed(4)}`, mcpReq.signal);
      if (!point.properties.forecast) throw new Error("The weather service has no forecast for that place.");
      const { properties } = await read(point.properties.forecast, mcpReq.signal);
      return textResult(properties.periods.slice(0, FORECAST_PERIODS).map(describePeriod).join("\n"));
    },
  );

  return server;
}

const serveMcp = toNodeHandler(createMcpHandler(createWeatherServer));
const isLocalHost = localhostHostValidation();

const http = createServer((request, response) => {
  if (!isLocalHost(request, response)) return;
  // Any site may call, since the data is public. A server with private data names its origins here.
  response.setHeader("Access-Control-Allow-Origin", "*");
  response.setHeader("Access-Control-Allow-Methods", "GET, POST, DELETE");
  response.setHeader("Access-Control-Allow-Headers", request.headers["access-control-request-headers"] ?? "");
  response.setHeader("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate");
  if (request.method === "OPTIONS") response.writeHead(204).end();
  else void serveMcp(request, response);
});

http.on("error", (error) => {
  console.error(error.code === "EADDRINUSE" ? `Port ${PORT} is taken. Set PORT to another.` : error.message);
  process.exit(1);
});
http.listen(PORT, "127.0.0.1", () =>
  console.log(`Weather server: http://127.0.0.1:${http.address().port}/mcp`),
);
