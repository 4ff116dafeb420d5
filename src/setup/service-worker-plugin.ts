import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import type { Plugin } from "vite";

const FILE_NAME = "sw.js";
const HEAVY_BYTES = 400_000;

/** Builds the service worker beside `index.html`, with the list of the release's files in front of it. */
export function serviceWorker(entry: string): Plugin {
  return {
    name: "service-worker",
    apply: "build",
    buildStart() {
      this.emitFile({ type: "chunk", id: entry, fileName: FILE_NAME });
    },
    writeBundle({ dir = "" }) {
      const paths = readdirSync(dir, { recursive: true, encoding: "utf8" })
        .filter((path) => statSync(join(dir, path)).isFile() && path !== FILE_NAME)
        .map((path) => path.replaceAll(sep, "/"))
        .sort();
      const hash = createHash("sha256");
      for (const path of paths) hash.update(path).update(readFileSync(join(dir, path)));

      // Every first visit fetches this list, and no browser that runs the page asks for the older font formats.
      const files = paths.filter((path) => path !== "index.html" && !/\.(woff|ttf)$/.test(path));
      const heavy = files.filter(
        (path) => /\.(wasm|woff2)$/.test(path) || statSync(join(dir, path)).size > HEAVY_BYTES,
      );
      const release = { id: hash.digest("hex").slice(0, 12), files, heavy };
      const script = join(dir, FILE_NAME);
      writeFileSync(script, `const RELEASE=${JSON.stringify(release)};{${readFileSync(script, "utf8")}}`);
    },
  };
}
