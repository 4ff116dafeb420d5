import { clip } from "../../../agent/clip.ts";
import { say } from "../../../agent/say.ts";
import { codePointsOf, invisibleRuns } from "../invisible.ts";
import { type AuditRule, pointAtMatch } from "../rule.ts";

/** Invisible characters that spelling needs, each after what it must follow. */
const NEEDED: [after: RegExp, run: RegExp][] = [
  [/[\p{Extended_Pictographic}\p{Emoji_Modifier}]$/u, /^[\uFE0E\uFE0F]?\u200D?$/],
  [/[\d#*]$/, /^\uFE0F$/],
  // The flags of England, Scotland and Wales.
  [/\u{1F3F4}$/u, /^\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F}$/u],
  [/[\u0590-\u0DFF]$/, /^[\u200C-\u200F]$/],
];
const TAG_OFFSET = 0xe0000;
const MAX_SPELLED = 200;

export const invisibleCharacters: AuditRule = () => (tool) => {
  for (const text of tool.strings) {
    // A pattern may well list the control characters that it forbids.
    if (text.path.endsWith(".pattern") || !/[^ -~\n]/.test(text.text)) continue;
    for (const match of invisibleRuns(text.text)) {
      const before = text.text.slice(Math.max(0, match.index - 2), match.index);
      if (NEEDED.some(([after, run]) => after.test(before) && run.test(match[0]))) continue;
      const spelled = spelledByTags(match[0]);
      return {
        severity: "error",
        message: spelled
          ? say`Invisible characters spell out “${spelled}”, which a model reads and a person cannot see.`
          : say`The text holds invisible characters (${codePointsOf(match[0])}), which a model reads and a person cannot see.`,
        remedy: say`Delete them, or type the text again.`,
        at: pointAtMatch(text, match),
      };
    }
  }
  return undefined;
};

/** Unicode's tag characters are an invisible copy of ASCII. */
function spelledByTags(run: string): string {
  const tags = run.match(/[\u{E0020}-\u{E007E}]/gu) ?? [];
  return clip(String.fromCodePoint(...tags.map((tag) => tag.codePointAt(0)! - TAG_OFFSET)), MAX_SPELLED);
}
