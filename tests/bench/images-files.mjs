import { randomBytes } from "node:crypto";

export const IMAGE_COUNT = 20;
export const IMAGE_BYTES = 4e6;
const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** Each is one pixel and then noise, which compresses as little as a photograph does. */
export const images = () =>
  Array.from({ length: IMAGE_COUNT }, (_, index) => ({
    name: `photo-${index}.png`,
    buffer: Buffer.concat([PIXEL, randomBytes(IMAGE_BYTES - PIXEL.length)]),
  }));
