import type { TokenizerExtension } from "marked";

export interface MathToken {
  type: "math";
  raw: string;
  tex: string;
  display: boolean;
}

const BLOCK = /^ {0,3}(?:\$\$([^$]+)\$\$|\\\[\s([^]+?)\\\])[ \t]*(?:\n|$)/;

const INLINE = [
  { pattern: /^\$\$([^$]+)\$\$/, display: true },
  // Without a sign of maths inside, `\[1\]` is only a pair of escaped brackets.
  { pattern: /^\\\[(?=[^\]]*?[\\^_=][^\]])([^]+?)\\\]/, display: true },
  { pattern: /^\\\((.+?)\\\)/, display: false },
  // Hugging its dollars and followed by no letter or digit, so that "$5 and $6" and "$A/$B" stay text.
  { pattern: /^\$(?!\s)([^$`\n]+)(?<![\s\\])\$(?![\w{(])/, display: false },
];

function found(index: number): number | undefined {
  return index < 0 ? undefined : index;
}

export const mathSyntax: TokenizerExtension[] = [
  {
    name: "math",
    level: "block",
    start: (source) => found(source.search(/\n {0,3}(?:\$\$|\\\[)[ \t]*\n/)),
    tokenizer(source): MathToken | undefined {
      const match = BLOCK.exec(source);
      return match
        ? { type: "math", raw: match[0], tex: match[1] ?? match[2] ?? "", display: true }
        : undefined;
    },
  },
  {
    name: "math",
    level: "inline",
    start: (source) => found(source.search(/\$|\\[[(]/)),
    tokenizer(source): MathToken | undefined {
      for (const { pattern, display } of INLINE) {
        const match = pattern.exec(source);
        if (match) return { type: "math", raw: match[0], tex: match[1] ?? "", display };
      }
      return undefined;
    },
  },
];
