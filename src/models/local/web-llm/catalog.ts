import { FailureError } from "../../../agent/failure.ts";
import { say } from "../../../agent/say.ts";
import { checkGpu } from "../device.ts";
import { DEFAULT_CONTEXT, type WebLlmChoice } from "../local-choice.ts";
import { parseModelUrl } from "../model-url.ts";
import catalog from "./catalog.json" with { type: "json" };

/** One of web-llm's prebuilt models. */
export interface MlcBuild {
  modelId: string;
  /** The id without its quantization. */
  name: string;
  quantization: string;
  /** Read from the id: most of web-llm's f16 records do not declare the feature. */
  needsF16: boolean;
  /** At the default context size. */
  gpuBytes: number;
  /** Estimated from the name, where that gives the number of parameters. */
  downloadBytes?: number;
}

/** Where a model's files are, and what web-llm needs to know to load it. */
export interface MlcSource {
  /** Ends with a slash. */
  filesUrl: string;
  libraryUrl: string;
  manifest?: string;
  contextSize: number;
}

/** Includes the scale that is stored with each group of quantized weights. */
const BITS_PER_WEIGHT: Record<string, number> = {
  q0f32: 16,
  q0f16: 16,
  q3f16_1: 3.6,
  q4f16_1: 4.5,
  q4f32_1: 4.5,
};

export function listBuilds(): MlcBuild[] {
  return catalog.models.map(({ id, vram }) => {
    const [, name = id, quantization = ""] = /^(.*)-(q\d[^-]*)-MLC$/.exec(id) ?? [];
    const [, count, unit] = /-(\d+(?:[._]\d+)?)([bm])(?:-|$)/i.exec(name) ?? [];
    const weights = Number(count?.replace("_", ".")) * (unit?.toUpperCase() === "B" ? 1e9 : 1e6);
    return {
      modelId: id,
      name,
      quantization,
      needsF16: needsF16(id),
      gpuBytes: vram * 2 ** 20,
      downloadBytes: (weights * (BITS_PER_WEIGHT[quantization] ?? NaN)) / 8 || undefined,
    };
  });
}

function needsF16(modelId: string): boolean {
  return /q\df16/.test(modelId);
}

/** Asked before a download and before a load, either of which would otherwise fail late. */
export async function requireGpuFor({ modelId }: WebLlmChoice): Promise<void> {
  const gpu = await checkGpu();
  if (!gpu.usable) throw new FailureError(gpu.failure);
  if (gpu.f16 || !needsF16(modelId)) return;
  throw new FailureError({
    code: "no-shader-f16",
    message: say`${modelId} needs shader-f16, which this GPU does not have.`,
    remedy: say`Choose the model's q4f32_1 build.`,
  });
}

/** A model outside the list. It is named after its repository, which tells its family. */
export function customMlc(modelUrl: string, libraryUrl: string): WebLlmChoice {
  const filesUrl = filesUrlOf(modelUrl.trim());
  const { origin, pathname, host } = parseModelUrl(libraryUrl.trim());
  const modelId = /([^/]+)\/resolve\//.exec(filesUrl)?.[1] ?? host;
  return { kind: "web-llm", modelId, custom: { modelUrl: filesUrl, libraryUrl: origin + pathname } };
}

export function mlcContextSize({ modelId, custom, contextSize }: WebLlmChoice): number {
  return contextSize ?? (custom ? undefined : findRecord(modelId)?.context) ?? DEFAULT_CONTEXT;
}

export function mlcSourceOf(choice: WebLlmChoice): MlcSource {
  const contextSize = mlcContextSize(choice);
  if (choice.custom) {
    const { modelUrl, libraryUrl } = choice.custom;
    return { filesUrl: filesUrlOf(modelUrl), libraryUrl: parseModelUrl(libraryUrl).href, contextSize };
  }
  const record = findRecord(choice.modelId);
  if (!record) {
    throw new FailureError({
      code: "unknown-local-model",
      message: say`${choice.modelId} is not in web-llm's list of models.`,
      remedy: say`Choose another model, or add this one by its addresses.`,
    });
  }
  return {
    filesUrl: filesUrlOf(`https://huggingface.co/mlc-ai/${record.id}`),
    libraryUrl: catalog.libraries + record.library,
    manifest: record.manifest,
    contextSize,
  };
}

function findRecord(modelId: string) {
  return catalog.models.find(({ id }) => id === modelId);
}

/** The rule by which web-llm turns a repository's address into the keys of its cache. */
function filesUrlOf(modelUrl: string): string {
  const { origin, pathname } = parseModelUrl(modelUrl);
  const folder = origin + pathname.replace(/\/?$/, "/").replace(/\/tree\/([^/]+\/)$/, "/resolve/$1");
  return /\/resolve\/.+\//.test(folder) ? folder : `${folder}resolve/main/`;
}
