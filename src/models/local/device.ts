import type { Failure } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";

export type Gpu = { usable: true; name: string; f16: boolean } | { usable: false; failure: Failure };

export interface Device {
  gpu: Gpu;
  /** Bytes that this site may still store, where the browser says. */
  freeBytes?: number;
  /** The threads that CPU inference would use. */
  threads: number;
  /** Whether the page is cross-origin isolated, which threads need. */
  isolated: boolean;
}

/** web-llm refuses an adapter below these. */
const NEEDED_LIMITS = {
  maxBufferSize: 2 ** 28,
  maxStorageBufferBindingSize: 2 ** 27,
  maxComputeWorkgroupStorageSize: 2 ** 15,
  maxStorageBuffersPerShaderStage: 10,
} as const;

const MOST_THREADS = 8;

export async function checkDevice(): Promise<Device> {
  const [gpu, freeBytes] = await Promise.all([checkGpu(), measureFreeBytes()]);
  return { gpu, freeBytes, threads: cpuThreads(), isolated: globalThis.crossOriginIsolated };
}

/** web-llm checks only after it has fetched a model's config and library, so we ask first. */
export async function checkGpu(): Promise<Gpu> {
  if (!navigator.gpu) return noGpu(say`This browser has no WebGPU.`);
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }).catch(() => null);
  if (!adapter) return noGpu(say`This browser has WebGPU, but found no GPU that it can use.`);
  const { info, limits, features } = adapter;
  if (info.isFallbackAdapter) {
    return noGpu(say`This browser only imitates a GPU in software, which is far too slow for a model.`);
  }
  const names = Object.keys(NEEDED_LIMITS) as (keyof typeof NEEDED_LIMITS)[];
  const short = names.find((name) => limits[name] < NEEDED_LIMITS[name]);
  if (short) return noGpu(say`This GPU's ${short} is below what web-llm needs.`);
  const name = info.description || [info.vendor, info.architecture].filter(Boolean).join(" ");
  return { usable: true, name, f16: features.has("shader-f16") };
}

export async function measureFreeBytes(): Promise<number | undefined> {
  const estimate = await navigator.storage?.estimate().catch(() => undefined);
  return estimate?.quota === undefined ? undefined : estimate.quota - (estimate.usage ?? 0);
}

/** Half the logical cores: llama.cpp gains nothing from a core's second hardware thread. */
export function cpuThreads(): number {
  if (!globalThis.crossOriginIsolated) return 1;
  const cores = navigator.hardwareConcurrency;
  return Math.min(cores, Math.max(2, Math.floor(cores / 2)), MOST_THREADS);
}

function noGpu(message: string): Gpu {
  const remedy = say`Run a GGUF model on the CPU, or connect an endpoint.`;
  return { usable: false, failure: { code: "no-gpu", message, remedy } };
}
