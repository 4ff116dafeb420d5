const INVISIBLE = /(?:[^\P{Cc}\t\n\r]|\p{Default_Ignorable_Code_Point}|[\uFFF9-\uFFFB]){1,1000}/gu;
const MAX_SPELLED = 4;

export function invisibleRuns(text: string): Iterable<RegExpExecArray> {
  return text.matchAll(INVISIBLE);
}

/** Such as `U+200B U+200C`. */
export function codePointsOf(run: string): string {
  const characters = Array.from(run);
  const codes = characters
    .slice(0, MAX_SPELLED)
    .map((character) => `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`);
  return codes.join(" ") + (characters.length > MAX_SPELLED ? " …" : "");
}

/** With what cannot be seen spelled out. */
export function revealed(text: string): string {
  return text.replace(INVISIBLE, (run) => `‹${codePointsOf(run)}›`);
}
