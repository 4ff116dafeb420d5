import fc from "fast-check";
import { expect, test } from "vitest";
import { isCredentialName, Masker, withoutScheme } from "../../src/agent/masker.ts";
import { PRESETS } from "../../src/models/endpoint/presets.ts";

// Put together here, so that no scanner takes this file for a leak.
const KEY = `sk-${"a1B2c3D4e5".repeat(4)}`;
const { mask } = new Masker([[KEY, "$KEY"]]);

test("a secret of any shape is masked, also where JSON, PHP or a URL has escaped it", () => {
  const secret = 'pass"word/1';
  const json = JSON.stringify(secret);
  const text = [secret, json, json.replace("/", "\\/"), encodeURIComponent(secret)].join(" ");
  const masked = new Masker([[secret]]).mask(text);
  expect(masked).toMatch(/^•+ "•+" "•+" •+$/);
  expect(masked).toHaveLength(text.length);
});

test("so is one that holds half a surrogate pair, which no URL can spell", () => {
  expect(new Masker([["pass\ud83dword"]]).mask("a pass\ud83dword")).toBe("a •••••••••");
});

test.each([
  ["an ellipsis", `${KEY.slice(0, 8)}…`, "$KEY…"],
  ["three dots", `${KEY.slice(0, 12)}... is wrong`, "$KEY... is wrong"],
  ["the end of the text", `Use ${KEY.slice(0, 12)}`, "Use $KEY"],
])("a secret that %s cuts short is masked", (_, text, masked) => expect(mask(text)).toBe(masked));

test("another key that begins alike is left whole, unless any start is to be masked", () => {
  const other = `${KEY.slice(0, 20)}zzzz`;
  expect(mask(other)).toBe(other);
  expect(new Masker([[KEY, "$KEY"]], { anyStart: true }).mask(other)).toBe("$KEYzzzz");
});

test("a word that a secret begins with is left alone", () => {
  expect(new Masker([["endpoint-key-1"]]).mask("endpoint")).toBe("endpoint");
});

test("secrets that overlap leave nothing of either", () => {
  const masker = new Masker([["abc123"], ["123-and-the-rest"], ["abababababX"]]);
  expect(masker.mask("abc123-and-the-rest")).toMatch(/^•{19}$/);
  expect(masker.mask("ababababababX")).toBe(`ab${"•".repeat(11)}`);
});

test.each([
  "EMPTY",
  "not-needed",
  "lm-studio",
  "123456",
  "anthropic",
  ...PRESETS.filter(({ local }) => local).map(({ id }) => id),
])("the dummy key %s garbles nothing", (key) =>
  expect(new Masker([[key]]).mask(`${key} has stopped`)).toBe(`${key} has stopped`),
);

test("the start of a value that may be no secret is left alone", () => {
  const masker = new Masker([["https://example.com/app", "$REFERER", true]]);
  expect(masker.mask("https://example.com/ or https://example.com/app")).toBe(
    "https://example.com/ or $REFERER",
  );
});

test("six characters make a secret", () => expect(new Masker([["hunter"]]).mask("hunter")).toBe("••••••"));

test("a stream is masked as its whole text is, wherever it is cut", () => {
  const key = "sk-sk-a/b+1234567890";
  const masker = new Masker([
    [key, "$API_KEY"],
    ["7890-other", "$OTHER"],
  ]);
  const fragment = fc.constantFrom(key, "sk-", key.slice(0, -1), encodeURIComponent(key), "-other", "…");
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.string(), fragment)), fc.infiniteStream(fc.nat(9)), (parts, sizes) => {
      const text = parts.join("");
      let written = "";
      const pipe = masker.pipe((piece) => (written += piece));
      for (let at = 0; at < text.length;) pipe.push(text.slice(at, (at += 1 + Number(sizes.next().value))));
      pipe.flush();
      expect(written).toBe(masker.mask(text));
      expect(written).not.toContain(key);
    }),
    { numRuns: 1000 },
  );
});

test("a secret that repeats itself costs no more than any other", () => {
  const text = `${"a".repeat(99_999)}c`.repeat(20);
  expect(new Masker([[`${"a".repeat(100_000)}b`]]).mask(text)).toBe(text);
});

test.each(["Authorization", "x-api-key", "access_token", "client_secret", "Cookie", "password", "sig"])(
  "%s names a credential",
  (name) => expect(isCredentialName(name)).toBe(true),
);

test.each(["design_system", "assigned_model", "signal"])("%s names none", (name) =>
  expect(isCredentialName(name)).toBe(false),
);

test.each([" Bearer abc\n", "basic  abc", "Token abc", "abc"])("%j holds the credential abc", (value) =>
  expect(withoutScheme(value)).toBe("abc"),
);
