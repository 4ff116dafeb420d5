/** Undefined for anything but a whole http or https address, such as a path, `javascript:` or `file:`. */
export function parseWebUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && isWebUrl(url) ? url : undefined;
}

export function isWebUrl({ protocol }: URL): boolean {
  return protocol === "http:" || protocol === "https:";
}
