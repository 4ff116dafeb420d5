/** Stored conversations belong to an origin, so `npm start` and the command share one port. */
export const DEFAULT_PORT = 4747;

/** The first two make the page cross-origin isolated, which gives CPU inference its threads. */
export const SITE_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "credentialless",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
};
