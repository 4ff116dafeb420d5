export type GgufValue = string | number | boolean | string[] | number[];

export interface Tensor {
  name: string;
  /** Innermost first. */
  shape: number[];
  data: Float32Array;
}

const TYPE = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };
const F32_TENSOR = 0;
const ALIGNMENT = 32;

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const string = (text: string) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const padded = (bytes: Buffer) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

/** Version 3 of the format. */
export function writeGguf(metadata: Record<string, GgufValue>, tensors: Tensor[]): Buffer {
  const entries = Object.entries(metadata);
  const header = [Buffer.from("GGUF"), uint32(3), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) header.push(string(key), Buffer.concat(typed(value)));
  const bodies: Buffer[] = [];
  for (const { name, shape, data } of tensors) {
    const offset = bodies.reduce((sum, body) => sum + body.length, 0);
    header.push(string(name), uint32(shape.length), ...shape.map(uint64), uint32(F32_TENSOR), uint64(offset));
    bodies.push(padded(Buffer.from(data.buffer)));
  }
  return Buffer.concat([padded(Buffer.concat(header)), ...bodies]);
}

function typed(value: GgufValue): Buffer[] {
  if (typeof value === "string") return [uint32(TYPE.string), string(value)];
  if (typeof value === "boolean") return [uint32(TYPE.boolean), Buffer.of(Number(value))];
  if (Array.isArray(value)) {
    const items = value.map((item) => (typeof item === "string" ? string(item) : uint32(item)));
    const itemType = typeof value[0] === "string" ? TYPE.string : TYPE.int32;
    return [uint32(TYPE.array), uint32(itemType), uint64(value.length), ...items];
  }
  if (Number.isInteger(value)) return [uint32(TYPE.uint32), uint32(value)];
  return [uint32(TYPE.float32), Buffer.from(Float32Array.of(value).buffer)];
}
