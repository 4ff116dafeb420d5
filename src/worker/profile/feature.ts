import type { Host } from "../host.ts";

export default function profileFeature({ profile }: Host) {
  const api = {
    /** Those of these addresses that the user has not yet accepted. */
    async unaccepted(addresses: string[]): Promise<string[]> {
      const accepted = await Promise.all(addresses.map((address) => profile.isAccepted(address)));
      return addresses.filter((_, index) => !accepted[index]);
    },

    async accept(addresses: string[]): Promise<void> {
      await Promise.all(addresses.map((address) => profile.accept(address)));
    },
  };
  return { api };
}
