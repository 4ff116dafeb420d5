import { expect, test } from "vitest";
import { findZones } from "../../src/tools/time/find-zones.ts";
import { places } from "../../src/tools/time/places.ts";
import { tellTime } from "../../src/tools/time/tell-time.ts";

const WINTER = new Date("2026-01-15T16:30:05Z");
const SUMMER = new Date("2026-07-15T16:30:05Z");

test("tells the date, time, weekday, zone and offset", () => {
  expect(tellTime("上海", WINTER)).toBe("上海: 2026-01-16 00:30:05, Friday (Asia/Shanghai, UTC+08:00)");
});

test("follows daylight saving time", () => {
  expect(tellTime("New York", WINTER)).toContain("11:30:05");
  expect(tellTime("New York", SUMMER)).toContain("12:30:05");
});

test.each([
  ["北京", "+08:00"],
  ["北京市", "+08:00"],
  ["北京时间", "+08:00"],
  ["中国上海", "+08:00"],
  ["Shanghai, China", "+08:00"],
  ["紐約", "-05:00"],
  ["美国纽约", "-05:00"],
  [" new york city ", "-05:00"],
  ["New York, NY, USA", "-05:00"],
  ["San Francisco, CA", "-08:00"],
  ["Los Angeles, California", "-08:00"],
  ["Seattle, Washington", "-08:00"],
  ["Washington, D.C.", "-05:00"],
  ["sao_paulo", "-03:00"],
  ["Mumbai", "+05:30"],
  ["Paris France", "+01:00"],
  ["Paris, Illinois", "-06:00"],
  ["Portland, Maine", "-05:00"],
  ["Tbilisi", "+04:00"],
  ["日本", "+09:00"],
  ["Asia/Kathmandu", "+05:45"],
  ["UTC", "+00:00"],
  ["UTC+8", "+08:00"],
  ["GMT-05:00", "-05:00"],
])("%s is at UTC%s in January", (place, offset) => {
  expect(tellTime(place, WINTER)).toContain(`UTC${offset})`);
});

test.each(["Atlantis", "", "CST", "Mars/Olympus", "constructor", "x".repeat(1_000_000)])(
  "asks for a zone in place of guessing (%#)",
  (place) => {
    expect(() => tellTime(place, WINTER)).toThrow(/^Unknown city ".{0,80}"\. Call again with its IANA/);
  },
);

test("names the choices for a place with several zones", () => {
  expect(() => tellTime("Australia", WINTER)).toThrow(/several time zones: .*Australia\/Perth/);
});

test("every listed name leads to its own zone, and Intl knows the zone", () => {
  const lost = places.flatMap(({ zone, names }) => names.filter((name) => !findZones(name).includes(zone)));
  expect(lost).toEqual([]);
  expect([...new Set(places.map(({ zone }) => zone))].filter((zone) => findZones(zone).length === 0)).toEqual(
    [],
  );
});
