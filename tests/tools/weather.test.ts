import { expect, onTestFinished, test } from "vitest";
import { reportWeather } from "../../src/tools/weather/open-meteo.ts";
import { startWebServer } from "../support/web-server.ts";

const { signal } = new AbortController();

const PLACES = [
  {
    name: "Beijing",
    latitude: 39.9,
    longitude: 116.4,
    admin1: "Beijing",
    country: "China",
    timezone: "Asia/Shanghai",
  },
  {
    name: "Paris",
    latitude: 48.85,
    longitude: 2.35,
    admin1: "Île-de-France",
    country: "France",
    timezone: "Europe/Paris",
  },
  {
    name: "Paris",
    latitude: 33.66,
    longitude: -95.56,
    admin1: "Texas",
    country: "United States",
    timezone: "America/Chicago",
  },
];

const CURRENT = {
  time: "2026-01-15T12:00",
  interval: 900,
  temperature_2m: -3.5,
  apparent_temperature: -8,
  relative_humidity_2m: 41,
  precipitation: 0,
  wind_speed_10m: 12.2,
  weather_code: 71,
};

/** Answers in the shapes that Open-Meteo documents. */
async function startOpenMeteo({ status = 200, forecast = JSON.stringify({ current: CURRENT }) } = {}) {
  const server = await startWebServer(({ pathname, searchParams }, response) => {
    if (pathname === "/v1/forecast") return response.writeHead(status).end(forecast);
    const results = PLACES.filter(({ name }) => name === searchParams.get("name"));
    return response.end(JSON.stringify({ generationtime_ms: 0.5, ...(results.length > 0 && { results }) }));
  });
  onTestFinished(server.close);
  const api = { geocoding: `${server.origin}/v1/search`, forecast: `${server.origin}/v1/forecast` };
  return { ...server, report: (city: string) => reportWeather(city, signal, api) };
}

test("finds the city, then reports the weather at its coordinates", async () => {
  const { report, requests } = await startOpenMeteo();
  expect(await report("北京")).toEqual({
    place: "Beijing, China",
    local_time: "2026-01-15T12:00",
    conditions: "light snow",
    temperature_c: -3.5,
    feels_like_c: -8,
    humidity_percent: 41,
    precipitation_mm: 0,
    wind_kmh: 12.2,
    source: "Open-Meteo.com",
  });
  expect(requests[1]?.url).toContain("latitude=39.9&longitude=116.4&current=temperature_2m");
});

test.each([
  ["Paris", "France"],
  ["Paris, France", "France"],
  ["Paris, Texas", "Texas"],
  ["Paris, TX", "Texas"],
])("%s is in %s", async (city, region) => {
  const { report } = await startOpenMeteo();
  expect((await report(city)).place).toContain(region);
});

test("says when there is no such place", async () => {
  await expect((await startOpenMeteo()).report("Atlantis")).rejects.toThrow('No place called "Atlantis"');
});

test.each([
  [429, '{"error": true, "reason": "Daily limit exceeded"}', "HTTP 429: Daily limit exceeded"],
  [200, "<html>Sign in to the Wi-Fi</html>", "could not be read"],
])("explains a reply with status %i and no weather", async (status, forecast, message) => {
  await expect((await startOpenMeteo({ status, forecast })).report("Paris")).rejects.toThrow(message);
});

test("says when the service is out of reach", async () => {
  const { report, close } = await startOpenMeteo();
  close();
  await expect(report("Paris")).rejects.toThrow("could not be reached");
});
