const UNIT_MS: Record<string, number> = { ms: 1, mi: 60_000, m: 60_000, s: 1000, h: 3_600_000 };
const BODY_HINT =
  /(?:"retryDelay"\s*:\s*"|(?:retry|try again) (?:in|after) )((?:[\d.]{1,20} ?[a-z]{1,12} ?){1,3})/i;

/** How long an endpoint asks to be left alone: by its headers, or else in its error's text. */
export function requestedWaitMs(headers: Headers | undefined, body: string): number | undefined {
  const milliseconds = Number.parseFloat(headers?.get("retry-after-ms") ?? "");
  if (milliseconds >= 0) return milliseconds;

  const after = headers?.get("retry-after")?.trim();
  if (after) {
    const wait = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
    if (!Number.isNaN(wait)) return Math.max(0, wait);
  }

  const hint =
    BODY_HINT.exec(body)?.[1]
      ?.toLowerCase()
      .replace(/milli\w+/, "ms") ?? "";
  const parts = [...hint.matchAll(/(\d*\.?\d+) ?(ms|mi|m|s|h)/g)];
  if (parts.length === 0) return undefined;
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
}

/** Resolves early when the signal aborts. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", wake);
  });
}
