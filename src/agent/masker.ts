const CREDENTIAL_NAME = /auth|key|token|secret|cookie|passw|credential|signature|(?<![a-z])sig(?![a-z])/i;
const SCHEME = /^(?:Bearer|Basic|Token)\s+/i;

/** Masking anything shorter would garble ordinary words, and protect nothing. */
export const SHORTEST_SECRET = 6;
/** What people give to a server that takes any key. Masking it would garble model ids and answers. */
const DUMMY_KEY =
  /^(?:ollama|lm.?studio|llama.?(?:cpp|server)|openai(?:-native)?|openrouter|deepseek|anthropic|gemini|not.?needed|anything|placeholder|123456\d{0,4})$/i;

/** The start of a secret is masked from this length on where an ellipsis shows that the text was cut, */
const SHORTEST_START = 8;
/** and from this length on wherever the word ends, since ordinary words are seldom that long. */
const SURE_START = 12;

/** Whether a header, a parameter or a field of this name may hold a credential. */
export function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAME.test(name);
}

/** The credential in a header's value, without `Bearer` or the like. */
export function withoutScheme(value: string): string {
  return value.trim().replace(SCHEME, "");
}

/** Of the same length, so that offsets into the text, such as a response's arrival times, still hold. */
export function bulletsFor(secret: string): string {
  return "•".repeat(secret.length);
}

/**
 * Without a placeholder it becomes bullets. `wholeOnly` suits a value that may be no secret at all,
 * such as an address, whose start other text shares.
 */
export type Secret = [value: string, placeholder?: string, wholeOnly?: boolean];

interface Match {
  start: number;
  end: number;
  placeholder?: string;
}

/** Takes known secrets out of text: whole or cut short, and also where JSON or a URL has escaped them. */
export class Masker {
  readonly #secrets: Secret[];
  readonly #anyStart: boolean;

  /** `anyStart` masks a secret's start whatever follows it. It suits short quotes, where garbling costs little. */
  constructor(secrets: readonly Secret[], { anyStart = false } = {}) {
    this.#anyStart = anyStart;
    this.#secrets = secrets
      .filter(([value]) => value.length >= SHORTEST_SECRET && !DUMMY_KEY.test(value))
      .flatMap(([value, ...how]) => spellingsOf(value).map((spelling): Secret => [spelling, ...how]));
  }

  get isEmpty(): boolean {
    return this.#secrets.length === 0;
  }

  /** Bound, so that it can be passed on. */
  readonly mask = (text: string): string => replaceMatches(text, this.#matchesIn(text));

  /** Masks text that arrives in pieces, holding back an ending that may be the start of a secret. */
  pipe(write: (text: string) => void): { push(text: string): void; flush(): void } {
    let held = "";
    return {
      push: (piece) => {
        const text = held + piece;
        const matches = this.#matchesIn(text);
        let cut = Math.min(text.length, ...this.#secrets.map(([secret]) => unfinishedAt(text, secret)));
        for (const { start, end } of matches.toReversed()) if (start < cut && cut < end) cut = start;
        held = text.slice(cut);
        const settled = matches.filter(({ end }) => end <= cut);
        if (cut > 0) write(replaceMatches(text.slice(0, cut), settled));
      },
      flush: () => {
        if (held) write(this.mask(held));
        held = "";
      },
    };
  }

  /** In the order of the text, and the longest first. They may overlap. */
  #matchesIn(text: string): Match[] {
    const matches: Match[] = [];
    for (const [secret, placeholder, wholeOnly] of this.#secrets) {
      const head = wholeOnly ? secret : secret.slice(0, SHORTEST_START);
      for (let start = text.indexOf(head), end = 0; start !== -1; start = text.indexOf(head, end)) {
        end = start + head.length;
        while (end - start < secret.length && text[end] === secret[end - start]) end++;
        if (this.#anyStart || isCutShort(end - start, text.charAt(end)))
          matches.push({ start, end, placeholder });
      }
      // The search above steps over a whole secret that begins inside a false start.
      for (
        let start = text.indexOf(secret);
        start !== -1;
        start = text.indexOf(secret, start + secret.length)
      )
        matches.push({ start, end: start + secret.length, placeholder });
    }
    return matches.sort((a, b) => a.start - b.start || b.end - a.end);
  }
}

/** As it is, inside a JSON string (where PHP also escapes slashes), and inside a URL. */
function spellingsOf(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  const inUrl = encodeURIComponent(secret.replace(/\p{Cs}/gu, "\uFFFD"));
  return [...new Set([secret, json, json.replaceAll("/", "\\/"), inUrl])];
}

/** A start that goes on differently is another key of the same provider, which begins alike. */
function isCutShort(length: number, next: string): boolean {
  return next === "…" || (length >= SURE_START && !/[\w-]/.test(next));
}

/** Where the longest ending of the text begins that more text could make into the secret. */
function unfinishedAt(text: string, secret: string): number {
  let start = Math.max(0, text.length - secret.length + 1);
  while (start < text.length && !(text[start] === secret[0] && secret.startsWith(text.slice(start)))) start++;
  return start;
}

function replaceMatches(text: string, matches: readonly Match[]): string {
  let result = "";
  let done = 0;
  for (const { start, end, placeholder } of matches) {
    if (end <= done) continue;
    result += text.slice(done, start) + (placeholder ?? bulletsFor(text.slice(Math.max(start, done), end)));
    done = end;
  }
  return result + text.slice(done);
}
