import { language } from "../i18n/index.ts";

// English and Chinese write digits alike, and making a formatter costs more than using one.
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** 12,345 */
export function formatCount(count: number): string {
  return whole.format(count);
}

function scaled(value: number, units: string[]): string {
  let step = 0;
  while (step < units.length - 1 && Math.abs(value) >= 999.5 * 1000 ** step) step++;
  return threeDigits.format(value / 1000 ** step) + units[step];
}

/** 950, 12.3k, 1.05M */
export function formatCompact(count: number): string {
  return scaled(Math.round(count), ["", "k", "M", "B"]);
}

/** 950 B, 12.3 kB, 1.05 GB */
export function formatBytes(bytes: number): string {
  return scaled(bytes, [" B", " kB", " MB", " GB", " TB"]);
}

/** 84 ms, 1.25 s, 2 min 5 s */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60
    ? `${threeDigits.format(ms / 1000)} s`
    : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** $0.000412, $12.30 */
export function formatCost(dollars: number): string {
  return `$${dollars < 1 ? threeDigits.format(dollars) : dollars.toFixed(2)}`;
}

export function formatDateTime(epochMs: number): string {
  return new Date(epochMs).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
}
