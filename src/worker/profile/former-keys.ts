import { SHORTEST_SECRET } from "../../agent/masker.ts";
import { type Fingerprint, fingerprintOf, isFingerprintOf } from "../../formats/secrets/fingerprints.ts";
import type { Profile } from "./profile.ts";

/** A message may repeat a key, and outlive it. So exports know every key ever entered here by its fingerprint. */
export function formerKeys(profile: Profile) {
  const stored = profile.collection<Fingerprint>("key-fingerprints");
  return {
    fingerprints: () => stored.values(),

    async add(keys: readonly string[]): Promise<void> {
      for (const key of keys.filter(({ length }) => length >= SHORTEST_SECRET)) {
        if ((await stored.values()).some((known) => isFingerprintOf(known, key))) continue;
        const fingerprint = fingerprintOf(key);
        await stored.put(fingerprint.salt, fingerprint);
      }
    },
  };
}
