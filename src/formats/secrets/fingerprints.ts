import { newId } from "../../agent/id.ts";
import { SHORTEST_SECRET } from "../../agent/masker.ts";
import { contentId } from "../../wire/content-id.ts";

/** Recognises a key in a text, and does not give the key to anyone who lacks it. */
export interface Fingerprint {
  length: number;
  /** 16 bits from its first characters, which rule out nearly every place in a text at little cost. */
  hint: number;
  salt: string;
  digest: string;
}

export function fingerprintOf(key: string): Fingerprint {
  const salt = newId(16);
  let state = 0;
  for (let at = 0; at < SHORTEST_SECRET; at++) state = roll(state, key.charCodeAt(at));
  return { length: key.length, hint: hintOf(state), salt, digest: contentId(salt + key) };
}

export function isFingerprintOf({ salt, digest }: Fingerprint, key: string): boolean {
  return contentId(salt + key) === digest;
}

/** Gives the keys in a text, in one pass however many fingerprints there are. */
export function fingerprintFinder(fingerprints: readonly Fingerprint[]): (text: string) => string[] {
  if (fingerprints.length === 0) return () => [];
  const isHint = new Uint8Array(2 ** 16);
  for (const { hint } of fingerprints) isHint[hint] = 1;
  return (text) => {
    const keys: string[] = [];
    for (let at = 0, state = 0; at < text.length; at++) {
      const hint = hintOf((state = roll(state, text.charCodeAt(at))));
      const start = at + 1 - SHORTEST_SECRET;
      if (!isHint[hint] || start < 0) continue;
      for (const fingerprint of fingerprints) {
        const candidate = fingerprint.hint === hint && text.slice(start, start + fingerprint.length);
        if (candidate && isFingerprintOf(fingerprint, candidate)) keys.push(candidate);
      }
    }
    return keys;
  };
}

/** Each character moves the state by five of its 30 bits, so it depends on the last six only. */
const roll = (state: number, unit: number) => ((state << 5) + unit) & 0x3fffffff;
const hintOf = (state: number) => Math.imul(state, 0x9e3779b1) >>> 16;
