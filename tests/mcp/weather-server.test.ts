import { afterEach, expect, test } from "vitest";
import { Agent } from "../../src/index.ts";
import { cleanUp, onCleanup } from "../support/cleanup.ts";
import { startEndpoint } from "../support/scripted-endpoint.ts";
import { startWeatherServer } from "../support/weather-service.ts";
import { openServer } from "./open-server.ts";

const ANSWER = "德州目前有一条强雷暴警报和一条洪水提示。";
afterEach(cleanUp);

test.each([
  {
    protocol: "xml",
    replies: [
      '<use_mcp_tool>\n<server_name>weather</server_name>\n<tool_name>get_alerts</tool_name>\n<arguments>\n{"state": "TX"}\n</arguments>\n</use_mcp_tool>',
      `<attempt_completion>\n<result>\n${ANSWER}\n</result>\n</attempt_completion>`,
    ],
    result: { role: "user", marker: "[use_mcp_tool for 'weather'] Result:" },
  },
  {
    protocol: "native",
    replies: [{ toolCalls: [{ name: "get_alerts", input: { state: "TX" } }] }, ANSWER],
    result: { role: "tool", marker: "tool_call_id" },
  },
] as const)(
  "asked for the alerts in Texas under $protocol, the agent fetches and reports them",
  async ({ protocol, replies, result }) => {
    const weather = await startWeatherServer();
    const { server } = await openServer(weather, { name: "weather" });
    const endpoint = await startEndpoint([...replies] as Parameters<typeof startEndpoint>[0]);
    onCleanup(endpoint.close);
    const agent = new Agent({
      providerId: "openai-compatible",
      baseUrl: endpoint.url,
      modelId: "scripted",
      protocol,
      tools: server.tools,
    });

    expect(await agent.run("德州现在有哪些天气警报？")).toMatchObject({
      status: "completed",
      outputText: ANSWER,
      toolCalls: [{ name: "get_alerts", input: { state: "TX" }, isError: false }],
    });
    expect(weather.service.requests.map(({ path }) => path)).toEqual(["/alerts/active?area=TX"]);
    const [first, second] = endpoint.requests.map(({ body }) => body);
    expect(JSON.stringify(first?.messages[0])).toContain("United States and its territories only");
    expect(JSON.stringify(first)).toContain("get_forecast");
    expect(first?.tools === undefined).toBe(protocol === "xml");
    const reported = second?.messages.at(-1);
    expect(reported?.role).toBe(result.role);
    expect(JSON.stringify(reported)).toContain(result.marker);
    expect(JSON.stringify(reported)).toMatch(
      /Severe Thunderstorm Warning.*Dickens, TX.*60 mph & hail <1 inch.*Flood Advisory/,
    );
  },
);

test("the example gives forecasts, and words for a calm state and for a place abroad", async () => {
  const { call } = await openServer(await startWeatherServer());
  expect((await call("get_forecast", { latitude: 30.26721, longitude: -97.7431 })).output).toBe(
    "Tonight, 71 °F: Clear and calm.",
  );
  expect((await call("get_alerts", { state: "vt" })).output).toBe("No alerts are in force in VT.");
  expect(await call("get_forecast", { latitude: 31.2, longitude: 121.5 })).toMatchObject({
    isError: true,
    output: expect.stringContaining("no data for that point"),
  });
});
