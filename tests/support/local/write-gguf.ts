/** A whole number is written as an integer. Wrap it in `{ float }` where llama.cpp expects a float. */
export type GgufValue = string | number | { float: number } | boolean | string[] | number[];

export interface Tensor {
  name: string;
  /** Innermost first. */
  shape: number[];
  data: Float32Array | Q8Blocks;
}

/** Weights in the Q8_0 format: each run of 32 is a half-precision scale followed by 32 signed bytes. */
interface Q8Blocks {
  q8: Buffer;
}

/** The values of `tokenizer.ggml.token_type`. */
export const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4, unused: 5 };

const TYPE = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };
const TENSOR_TYPE = { f32: 0, q8: 8 };
const Q8_BLOCK = 32;
const ALIGNMENT = 32;

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const string = (text: string) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const padding = (length: number) => Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);

/** Version 3 of the format. */
export function writeGguf(metadata: Record<string, GgufValue>, tensors: Tensor[]): Buffer {
  const entries = Object.entries(metadata);
  const header = [Buffer.from("GGUF"), uint32(3), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) header.push(string(key), Buffer.concat(typed(value)));
  const bodies: Buffer[] = [];
  for (const { name, shape, data } of tensors) {
    const [type, bytes] =
      "q8" in data ? [TENSOR_TYPE.q8, data.q8] : [TENSOR_TYPE.f32, Buffer.from(data.buffer)];
    const offset = bodies.reduce((sum, body) => sum + body.length, 0);
    header.push(string(name), uint32(shape.length), ...shape.map(uint64), uint32(type), uint64(offset));
    bodies.push(bytes, padding(bytes.length));
  }
  const head = Buffer.concat(header);
  return Buffer.concat([head, padding(head.length), ...bodies]);
}

/** The number of weights must be a multiple of 32. */
export function quantize(weights: Float32Array): Q8Blocks {
  const q8 = Buffer.alloc((weights.length / Q8_BLOCK) * (2 + Q8_BLOCK));
  for (let start = 0, at = 0; start < weights.length; start += Q8_BLOCK) {
    const end = start + Q8_BLOCK;
    let largest = 0;
    for (let i = start; i < end; i++) largest = Math.max(largest, Math.abs(weights[i]!));
    const scale = largest / 127;
    at = q8.writeUInt16LE(halfPrecision(scale), at);
    for (let i = start; i < end; i++) q8[at++] = scale && Math.round(weights[i]! / scale);
  }
  return { q8 };
}

/** The bits of the nearest 16-bit float, for a value from 0 to 65,504. Node 20 has no `Float16Array`. */
function halfPrecision(value: number): number {
  const exponent = Math.max(Math.floor(Math.log2(value)), -14);
  // The significand's leading 1, which subnormal values lack, carries into the exponent's bits.
  return ((exponent + 14) << 10) + Math.round(value / 2 ** (exponent - 10));
}

function typed(value: GgufValue): Buffer[] {
  if (typeof value === "string") return [uint32(TYPE.string), string(value)];
  if (typeof value === "boolean") return [uint32(TYPE.boolean), Buffer.of(Number(value))];
  if (Array.isArray(value)) {
    const items = value.map((item) => (typeof item === "string" ? string(item) : uint32(item)));
    const itemType = typeof value[0] === "string" ? TYPE.string : TYPE.int32;
    return [uint32(TYPE.array), uint32(itemType), uint64(value.length), ...items];
  }
  if (typeof value === "object")
    return [uint32(TYPE.float32), Buffer.from(Float32Array.of(value.float).buffer)];
  return Number.isInteger(value) ? [uint32(TYPE.uint32), uint32(value)] : typed({ float: value });
}
