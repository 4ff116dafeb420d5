import * as v from "valibot";
import { isJsonObject, parseJson } from "../../agent/json.ts";
import { findPlace, findZones } from "../time/find-zones.ts";
import { placeKey } from "../time/places.ts";

const OPEN_METEO = {
  geocoding: "https://geocoding-api.open-meteo.com/v1/search",
  forecast: "https://api.open-meteo.com/v1/forecast",
};

/** WMO's present-weather codes, as far as Open-Meteo uses them. */
const CONDITIONS: Record<number, string> = {
  0: "clear",
  1: "mostly clear",
  2: "partly cloudy",
  3: "overcast",
  45: "fog",
  48: "freezing fog",
  51: "light drizzle",
  53: "drizzle",
  55: "heavy drizzle",
  56: "light freezing drizzle",
  57: "freezing drizzle",
  61: "light rain",
  63: "rain",
  65: "heavy rain",
  66: "light freezing rain",
  67: "freezing rain",
  71: "light snow",
  73: "snow",
  75: "heavy snow",
  77: "snow grains",
  80: "light showers",
  81: "showers",
  82: "violent showers",
  85: "snow showers",
  86: "heavy snow showers",
  95: "thunderstorm",
  96: "thunderstorm with hail",
  99: "thunderstorm with heavy hail",
};

const text = v.optional(v.string());
const measure = v.nullish(v.number());

const Locations = v.object({
  // Left out when nothing matches.
  results: v.optional(
    v.array(
      v.object({
        name: v.string(),
        latitude: v.number(),
        longitude: v.number(),
        admin1: text,
        country: text,
        timezone: text,
      }),
    ),
    [],
  ),
});

const Measures = v.object({
  temperature_2m: v.number(),
  apparent_temperature: measure,
  relative_humidity_2m: measure,
  precipitation: measure,
  wind_speed_10m: measure,
  weather_code: measure,
});

const Forecast = v.object({ current: v.object({ time: v.string(), ...Measures.entries }) });

/** Throws, in words for the model, when there is no such place or no answer. */
export async function reportWeather(city: string, signal: AbortSignal, api = OPEN_METEO) {
  const place = await locate(city.trim(), api.geocoding, signal);
  const query = {
    latitude: String(place.latitude),
    longitude: String(place.longitude),
    current: Object.keys(Measures.entries).join(","),
    timezone: "auto",
  };
  const { current } = await get(api.forecast, query, Forecast, signal);
  return {
    place: [...new Set([place.name, place.admin1, place.country])].filter(Boolean).join(", "),
    local_time: current.time,
    conditions: CONDITIONS[current.weather_code ?? -1] ?? "unknown",
    temperature_c: current.temperature_2m,
    feels_like_c: current.apparent_temperature,
    humidity_percent: current.relative_humidity_2m,
    precipitation_mm: current.precipitation,
    wind_kmh: current.wind_speed_10m,
    source: "Open-Meteo.com",
  };
}

async function locate(city: string, url: string, signal: AbortSignal) {
  // The geocoder is given a bare name; what follows a comma chooses among its answers.
  const [bare = "", ...regions] = city.split(/[,，]/).map((part) => part.trim());
  // It needs an exact match for two-character names (北京 misses 北京市), so a city that we know is sent in English.
  const name = findPlace(bare)?.names[0] ?? bare;
  const language = /\p{Script=Han}/u.test(name) ? "zh" : "en";
  const { results } = await get(url, { name, language, count: "10" }, Locations, signal);
  const wanted = regions.map(placeKey).filter(Boolean);
  const zones = findZones(city);
  const place =
    wanted.flatMap((key) =>
      results.filter(({ admin1 = "", country = "" }) => [admin1, country].map(placeKey).includes(key)),
    )[0] ??
    results.find(({ timezone = "" }) => zones.includes(timezone)) ??
    results[0];
  if (!place)
    throw new Error(`No place called "${city}" was found. Call again with the city's English name alone.`);
  return place;
}

async function get<Shape extends v.GenericSchema>(
  url: string,
  query: Record<string, string>,
  shape: Shape,
  signal: AbortSignal,
): Promise<v.InferOutput<Shape>> {
  const init = { signal, credentials: "omit", referrerPolicy: "no-referrer" } as const;
  const response = await fetch(`${url}?${new URLSearchParams(query).toString()}`, init).catch(
    (cause: unknown) => {
      signal.throwIfAborted();
      throw new Error(
        "The weather service (Open-Meteo) could not be reached. The network may be down or block it.",
        { cause },
      );
    },
  );
  const body = parseJson(await response.text());
  if (!response.ok) {
    const reason = isJsonObject(body) && typeof body.reason === "string" ? `: ${body.reason}` : ".";
    throw new Error(`The weather service (Open-Meteo) answered with HTTP ${response.status}${reason}`);
  }
  const parsed = v.safeParse(shape, body);
  if (!parsed.success)
    throw new Error("The weather service (Open-Meteo) sent a reply that could not be read.");
  return parsed.output;
}
