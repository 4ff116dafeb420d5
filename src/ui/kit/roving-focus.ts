const KEYS = {
  horizontal: ["ArrowLeft", "ArrowRight"],
  vertical: ["ArrowUp", "ArrowDown"],
} as const;

/** Moves the focus among a container's enabled buttons by arrows, Home and End. Returns where it went. */
export function roveFocus(
  event: KeyboardEvent & { currentTarget: Element },
  direction: keyof typeof KEYS,
): HTMLElement | undefined {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>("button:enabled")];
  const at = items.findIndex((item) => item === document.activeElement);
  const [back, forward] = KEYS[direction];
  const targets: Record<string, number> = {
    [back]: at - 1,
    [forward]: (at + 1) % items.length,
    Home: 0,
    End: -1,
  };
  const index = targets[event.key];
  if (index === undefined) return undefined;
  event.preventDefault();
  const item = items.at(index);
  item?.focus();
  return item;
}
