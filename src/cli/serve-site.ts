import { createReadStream, existsSync, readdirSync } from "node:fs";
import { createServer, type Server, type ServerResponse } from "node:http";
import { extname, join, relative, sep } from "node:path";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";
import { listen, type PortChoice } from "./command.ts";
import { isFromAnotherSite } from "./from-another-site.ts";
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

const PRIVATE_HEADERS = {
  ...SITE_HEADERS,
  "Content-Type": "application/octet-stream",
  "Cache-Control": "no-store",
  "Cross-Origin-Resource-Policy": "same-origin",
};

/** By path: what a command has for its page, and for no other. */
type Routes = Record<string, (response: ServerResponse) => void>;

/** Serves the built page on loopback, and gives its origin. */
export async function servePage(port: PortChoice, routes?: Routes): Promise<string> {
  const folder = fileURLToPath(new URL("../../app", import.meta.url));
  if (!existsSync(folder))
    throw new Error("The page has not been built. Run npm run build in the package's folder.");
  const origin = await listen(createSite(folder, routes), port);
  if (port.orAnyFree && !origin.endsWith(`:${port.port}`))
    console.error(
      `Port ${port.port} is in use, so the page is on another. The browser keeps each port's conversations apart.`,
    );
  return origin;
}

/** A request only ever picks from the folder's listing, so no path leads out. */
export function createSite(folder: string, routes: Routes = {}): Server {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const files = new Map(paths.map((path) => [`/${relative(folder, path).replaceAll(sep, "/")}`, path]));

  return createServer((request, response) => {
    const { method, url = "/" } = request;
    const [path = "/"] = url.split("?");
    const file = files.get(path === "/" ? "/index.html" : path);
    if (method !== "GET" && method !== "HEAD")
      return void response.writeHead(405, { Allow: "GET, HEAD" }).end();
    const route = path.startsWith("/") ? routes[path] : undefined;
    if (route && isFromAnotherSite(request)) return void response.writeHead(403).end();
    if (route) return route(response.writeHead(200, PRIVATE_HEADERS));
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
}
