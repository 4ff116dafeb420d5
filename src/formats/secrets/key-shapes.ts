import { bulletsFor } from "../../agent/masker.ts";
import { say } from "../../agent/say.ts";

/** The more specific first. None backtracks over more than it has read once, so a search is linear. */
const SHAPES: [kind: string, pattern: string][] = [
  [say`Anthropic key`, String.raw`sk-ant-[\w-]{20,}`],
  [say`OpenRouter key`, String.raw`sk-or-[\w-]{20,}`],
  [say`API key`, String.raw`sk-[\w-]{20,}|(?:gsk|xai|pplx|nvapi|tvly)[_-][\w-]{28,}|[sr]k_live_\w{20,}`],
  [say`Google key`, String.raw`AIza[\w-]{35}(?![\w-])`],
  [say`GitHub token`, String.raw`gh[pousr]_\w{30,}|github_pat_\w{30,}`],
  [say`Hugging Face token`, String.raw`hf_[A-Za-z0-9]{30,}`],
  [say`Slack token`, String.raw`xox[abeprs]-[\w-]{20,}`],
  [say`AWS key`, String.raw`A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])`],
  [say`GLM key`, String.raw`[a-f0-9]{32}\.[A-Za-z0-9]{16}(?![A-Za-z0-9])`],
  [say`JSON Web Token`, String.raw`(?<![_-])eyJ[\w-]{10,}\.eyJ[\w.-]{10,}`],
  [say`Bearer token`, String.raw`(?<=Bearer )[\w.~+/=-]{20,}`],
  [say`Private key`, String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\w+/=\s]|\\{1,4}[rn]){40,8000}`],
];

/** A key starts a word. In JSON text the word before it may be an escaped line break. */
const KEY = new RegExp(
  String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(?:${SHAPES.map(([, pattern]) => `(${pattern})`).join("|")})`,
  "g",
);

export interface FoundKey {
  kind: string;
  /** Enough to recognise it by, and too little to use. */
  preview: string;
}

export function keysIn(text: string): FoundKey[] {
  return Array.from(text.matchAll(KEY), ([key, ...groups]) => ({
    kind: SHAPES[groups.findIndex(Boolean)]![0],
    preview: `${key.slice(0, 10)}…`,
  }));
}

export function maskKeys(text: string): string {
  return text.replace(KEY, bulletsFor);
}
