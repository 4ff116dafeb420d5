import { clipList } from "../../agent/clip.ts";
import { findZones } from "./find-zones.ts";

const LISTED_ZONES = 12;

/** Throws, in words for the model, when the place is unknown or its zones disagree. */
export function tellTime(place: string, now: Date): string {
  const zones = findZones(place);
  const [zone] = zones;
  if (zone === undefined)
    throw new Error(
      `Unknown city "${place.slice(0, 80)}". Call again with its IANA time zone, such as Europe/Paris.`,
    );
  const { clock, offset } = readClock(zone, now);
  if (zones.some((other) => readClock(other, now).offset !== offset)) {
    const some = clipList(zones, LISTED_ZONES);
    throw new Error(`"${place}" has several time zones: ${some}. Call again with a city or one zone.`);
  }
  return `${place.trim()}: ${clock} (${zone}, ${offset})`;
}

function readClock(timeZone: string, now: Date): { clock: string; offset: string } {
  const format = new Intl.DateTimeFormat("en-US", {
    timeZone,
    weekday: "long",
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    hourCycle: "h23",
    timeZoneName: "longOffset",
  });
  const part = Object.fromEntries(format.formatToParts(now).map(({ type, value }) => [type, value]));
  return {
    clock: `${part.year}-${part.month}-${part.day} ${part.hour}:${part.minute}:${part.second}, ${part.weekday}`,
    offset: `UTC${part.timeZoneName?.slice("GMT".length) || "+00:00"}`,
  };
}
