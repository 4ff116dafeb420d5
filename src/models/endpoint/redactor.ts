/** Masking anything shorter would garble ordinary words, and protect nothing. */
const SHORTEST_SECRET = 6;

/** Replaces credentials with placeholders, for servers that repeat a key in their answers. */
export class Redactor {
  readonly #secrets: [secret: string, placeholder: string][];

  constructor(secrets: [secret: string, placeholder: string][]) {
    this.#secrets = secrets
      .filter(([secret]) => secret.length >= SHORTEST_SECRET)
      .flatMap(([secret, placeholder]) =>
        spellings(secret).map((spelling): [string, string] => [spelling, placeholder]),
      )
      .sort(([a], [b]) => b.length - a.length);
  }

  mask(text: string): string {
    return this.#secrets.reduce((rest, [secret, name]) => rest.replaceAll(secret, () => name), text);
  }

  /** Masks text that arrives in pieces, holding back an ending that may be the start of a secret. */
  pipe(write: (text: string) => void): { push(text: string): void; flush(): void } {
    let held = "";
    return {
      push: (piece) => {
        const text = this.mask(held + piece);
        const cut = Math.min(text.length, ...this.#secrets.map(([secret]) => partialStart(text, secret)));
        held = text.slice(cut);
        if (cut > 0) write(text.slice(0, cut));
      },
      flush: () => {
        if (held) write(held);
        held = "";
      },
    };
  }
}

/** As it is, inside a JSON string (where PHP also escapes slashes), and inside a URL. */
function spellings(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  return [...new Set([secret, json, json.replaceAll("/", "\\/"), encodeURIComponent(secret)])];
}

function partialStart(text: string, secret: string): number {
  let start = Math.max(0, text.length - secret.length + 1);
  while (start < text.length && !(text[start] === secret[0] && secret.startsWith(text.slice(start)))) start++;
  return start;
}
