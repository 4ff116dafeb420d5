/** Small choices of this browser, such as its theme. Where storage is blocked they last for the visit. */
const PREFIX = "wireloupe.";

type Scope = "localStorage" | "sessionStorage";

export function readPreference(name: string, scope: Scope = "localStorage"): string | undefined {
  try {
    return window[scope].getItem(PREFIX + name) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writePreference(
  name: string,
  value: string | undefined,
  scope: Scope = "localStorage",
): void {
  try {
    if (value === undefined) window[scope].removeItem(PREFIX + name);
    else window[scope].setItem(PREFIX + name, value);
  } catch {
    // The storage warning already tells the user that nothing is being kept.
  }
}
