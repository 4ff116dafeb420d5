import { PassThrough, Transform } from "node:stream";
import { constants, createBrotliDecompress, createUnzip } from "node:zlib";
import { Decompress } from "fzstd";

/** Undoes a `Content-Encoding`, also of a body that broke off. Throws for one that it does not know. */
export function decompressor(encoding = "identity"): Transform {
  switch (encoding.trim().toLowerCase()) {
    case "identity":
      return new PassThrough();
    case "gzip":
    case "deflate":
      return createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
    case "br":
      return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
    case "zstd":
      return createZstdDecompress();
    default:
      throw new Error(`Unknown content encoding: ${encoding}`);
  }
}

/** Node 20 has none of its own. */
function createZstdDecompress(): Transform {
  const decoder = new Decompress((bytes) => void stream.push(bytes));
  const stream = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      try {
        decoder.push(chunk);
        done();
      } catch (thrown) {
        done(thrown as Error);
      }
    },
  });
  return stream;
}
