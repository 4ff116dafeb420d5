/** Browsers ask for permission before a page reaches an address that is more private than its own. */
export type AddressSpace = "loopback" | "local" | "public";

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;
const LOCAL_IPV4 =
  /^(10(\.\d+){3}|(192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+){2})$/;
const LOCAL_IPV6 = /^\[(f[cd][\da-f]{2}|fe[89ab][\da-f]):/;
const LOCAL_NAME = /^[^.[]+$|\.(local|lan|internal|home\.arpa)$/;

/** Judges by the name alone, as a page cannot see what a name resolves to. */
export function addressSpaceOf({ hostname }: { hostname: string }): AddressSpace {
  if (LOOPBACK.test(hostname)) return "loopback";
  return [LOCAL_IPV4, LOCAL_IPV6, LOCAL_NAME].some((pattern) => pattern.test(hostname)) ? "local" : "public";
}
