import { fileURLToPath } from "node:url";
import { onCleanup } from "./cleanup.ts";
import { sendJson, serveHttp } from "./loopback-http.ts";
import { startProgram } from "./mcp-servers.ts";

const TEXAS_ALERTS = [
  {
    event: "Severe Thunderstorm Warning",
    severity: "Severe",
    areaDesc: "Dickens, TX; Kent, TX",
    expires: "2025-05-24T22:30:00-05:00",
    description: "Gusts of 60 mph & hail <1 inch are expected.",
    instruction: "Stay indoors.",
  },
  {
    event: "Flood Advisory",
    severity: "Minor",
    areaDesc: "Harris, TX",
    expires: "2025-05-25T01:00:00-05:00",
    description: "Low roads may flood.",
    instruction: null,
  },
];

/** The example server from docs/, on a stand-in for the National Weather Service's API. */
export async function startWeatherServer() {
  const service = await serveHttp((request, response) => {
    const { origin, pathname, searchParams } = new URL(request.url ?? "", `http://${request.headers.host}`);
    const alerts = searchParams.get("area") === "TX" ? TEXAS_ALERTS : [];
    const tonight = {
      name: "Tonight",
      temperature: 71,
      temperatureUnit: "F",
      detailedForecast: "Clear and calm.",
    };
    const body = {
      "/alerts/active": { type: "FeatureCollection", features: alerts.map((properties) => ({ properties })) },
      "/points/30.2672,-97.7431": { properties: { forecast: `${origin}/gridpoints/EWX/156,91/forecast` } },
      "/gridpoints/EWX/156,91/forecast": { properties: { periods: [tonight] } },
    }[pathname];
    sendJson(response, body ?? { detail: "There is no data for that point." }, body ? 200 : 404);
  });
  const program = fileURLToPath(new URL("../../docs/weather-server.mjs", import.meta.url));
  const server = await startProgram(program, { env: { PORT: "0", WEATHER_API: service.origin } });
  onCleanup(server.close);
  return { url: server.url, service };
}
