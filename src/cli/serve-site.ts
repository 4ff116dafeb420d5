import { once } from "node:events";
import { createReadStream, readdirSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { extname, join, relative, sep } from "node:path";
import { pipeline } from "node:stream";
import { SITE_HEADERS } from "./site-headers.ts";

const MEDIA_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".webmanifest": "application/manifest+json",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

/** Serves a folder on loopback. A request only ever picks from the folder's listing, so no path leads out. */
export async function serveSite(folder: string, port: number): Promise<Server> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const files = new Map(paths.map((path) => [`/${relative(folder, path).replaceAll(sep, "/")}`, path]));

  const server = createServer(({ method, url = "/" }, response) => {
    const [path = "/"] = url.split("?");
    const file = files.get(path === "/" ? "/index.html" : path);
    if (method !== "GET" && method !== "HEAD")
      return void response.writeHead(405, { Allow: "GET, HEAD" }).end();
    if (!file) return void response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found");
    response.writeHead(200, {
      ...SITE_HEADERS,
      "Content-Type": MEDIA_TYPES[extname(file)] ?? "application/octet-stream",
      // An asset's name holds a hash of its content.
      "Cache-Control": path.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache",
    });
    // A failure on either side closes both, which is all there is to do about it.
    pipeline(createReadStream(file), response, () => {});
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server;
}
