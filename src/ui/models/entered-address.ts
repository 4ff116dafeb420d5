import type { Preset } from "../../models/endpoint/presets.ts";

/**
 * The origin of an address as it was typed, or `undefined` while it is none. One without a scheme
 * gives only its host, and so never passes for the http or the https origin.
 */
export function originOf(entered: string): string | undefined {
  const text = entered.trim();
  const hasScheme = text.includes("://");
  const address = hasScheme ? text : `http://${text}`;
  if (!URL.canParse(address)) return undefined;
  const { protocol, host } = new URL(address);
  return hasScheme ? `${protocol}//${host}` : host;
}

/**
 * The preset that an address stands for. A local server keeps its name on any host or port; a hosted
 * provider only at its own origin, so that a file cannot dress up a stranger's address as a known one.
 */
export function presetAt(presets: readonly Preset[], entered: string, named?: string): Preset | undefined {
  const origin = originOf(entered);
  return (
    presets.find(({ baseUrl }) => originOf(baseUrl) === origin) ??
    presets.find(({ id, local }) => local && id === named)
  );
}
