/** Stored conversations belong to an origin, so `npm start` and the command share one port. */
export const DEFAULT_PORT = 4747;

/** The page carries it in a meta tag. Only as a header does it govern the workers too. */
export const CONTENT_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "media-src 'self' data: blob:",
  "font-src 'self' data:",
  "worker-src 'self' blob:",
  // Endpoints and MCP servers are wherever the user says they are.
  "connect-src * data: blob:",
  "object-src 'none'",
  "frame-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** Cross-origin isolation, without which CPU inference has no shared memory and runs on one thread. */
export const ISOLATION_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "credentialless",
};

export const SITE_HEADERS = {
  ...ISOLATION_HEADERS,
  "Content-Security-Policy": CONTENT_POLICY,
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
};
