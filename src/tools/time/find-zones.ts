import { unlessThrown } from "../../agent/unless-thrown.ts";
import { type ListedPlace, placeKey, places } from "./places.ts";

const LONGEST_NAME = 100;

type ZoneIndex = Map<string, string[]>;

/** Searched in this order. Each index is built the first time that a lookup reaches it. */
const indexes = [listedPlaces, zoneCities, countries, chineseZoneNames].map((entries) => {
  let index: ZoneIndex | undefined;
  return () => (index ??= indexOf(entries()));
});

/** The time zones that a name may mean: a zone id, a city, a country, or "city, state or country". */
export function findZones(name: string): string[] {
  if (name.length > LONGEST_NAME) return [];
  const text = name.trim();
  // Abbreviations are left alone: Intl reads CST as Chicago and IST as India, and people often do not.
  if (text.includes("/") || /^(utc|gmt)$/i.test(text)) return isZone(text) ? [text] : [];
  const hours = /^(?:utc|gmt) ?([+-])0?(\d{1,2})(?::00)?$/i.exec(text);
  // Etc zones have the opposite sign: UTC+8 is Etc/GMT-8.
  if (hours) return [`Etc/GMT${hours[1] === "+" ? "-" : "+"}${hours[2]}`].filter(isZone);

  const parts = text.split(/[,，、(（]/);
  // After a comma, Washington is more often the state than the city.
  if (parts.length > 1)
    return narrow(
      parts.map((part, index) => [...lookUp(part), ...(index > 0 ? lookUp(`${part} State`) : [])]),
    );
  const whole = lookUp(text);
  return whole.length > 0 ? whole : splitUnmarked(text);
}

/** The first listed place of this name. */
export function findPlace(name: string): ListedPlace | undefined {
  const key = placeKey(name.slice(0, LONGEST_NAME));
  return places.find((place) => place.names.some((other) => placeKey(other) === key));
}

function lookUp(name: string): string[] {
  const key = placeKey(name);
  for (const index of indexes) {
    const zones = index().get(key);
    if (zones) return zones;
  }
  return [];
}

/** Each part narrows the one before. Where they conflict the wider one wins: Paris, Ohio is in Ohio. */
function narrow(parts: string[][]): string[] {
  return parts.reduce((zones, wider) => {
    if (wider.length === 0) return zones;
    const allowed = new Set(wider.map(canonical));
    const shared = zones.filter((zone) => allowed.has(canonical(zone)));
    return shared.length > 0 ? shared : wider;
  }, []);
}

/** "Paris France" and 美国纽约 have no comma. Chinese puts the wider place first. */
function splitUnmarked(text: string): string[] {
  const isChinese = /\p{Script=Han}/u.test(text);
  for (let cut = 2; cut < text.length - 1; cut++) {
    if (!isChinese && text[cut] !== " ") continue;
    const halves = [lookUp(text.slice(0, cut)), lookUp(text.slice(cut))];
    if (halves.every((zones) => zones.length > 0)) return narrow(isChinese ? halves.reverse() : halves);
  }
  return [];
}

function indexOf(entries: Iterable<[name: string, zone: string]>): ZoneIndex {
  const index: ZoneIndex = new Map();
  for (const [name, zone] of entries) {
    const key = placeKey(name);
    if (key) index.set(key, [...new Set(index.get(key)).add(zone)]);
  }
  return index;
}

function* listedPlaces(): Iterable<[string, string]> {
  for (const { names, zone } of places) for (const name of names) yield [name, zone];
}

function* zoneCities(): Iterable<[string, string]> {
  for (const zone of Intl.supportedValuesOf("timeZone")) yield [zone.slice(zone.lastIndexOf("/") + 1), zone];
}

function* countries(): Iterable<[string, string]> {
  const namers = [["en"], ["zh"], ["zh-Hant"]].flatMap((locale) =>
    (["long", "short"] as const).map((style) => new Intl.DisplayNames(locale, { type: "region", style })),
  );
  const letters = Array.from({ length: 26 }, (_, index) => String.fromCharCode(65 + index));
  for (const region of letters.flatMap((first) => letters.map((second) => first + second))) {
    // Node 20 has the getter, newer engines the method, and some browsers neither.
    const locale: Intl.Locale & { timeZones?: string[]; getTimeZones?(): string[] | undefined } =
      new Intl.Locale("en", { region });
    for (const zone of locale.getTimeZones?.() ?? locale.timeZones ?? []) {
      for (const namer of namers) yield [namer.of(region) ?? "", zone];
      if (region === "US") yield* ["USA", "America"].map((name): [string, string] => [name, zone]);
    }
  }
}

/** In Chinese, the short generic name of a zone is its city's or its country's: 纽约时间. */
function* chineseZoneNames(): Iterable<[string, string]> {
  for (const timeZone of Intl.supportedValuesOf("timeZone")) {
    const parts = new Intl.DateTimeFormat("zh", { timeZone, timeZoneName: "shortGeneric" }).formatToParts();
    const name = parts.find((part) => part.type === "timeZoneName")?.value ?? "";
    if (name.endsWith("时间")) yield [name, timeZone];
  }
}

function canonical(timeZone: string): string {
  return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
}

function isZone(id: string): boolean {
  return unlessThrown(() => canonical(id)) !== undefined;
}
