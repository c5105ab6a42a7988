// Estimates what a model takes with a window, and whether the computer has that.
import type { JsonObject } from '../../core/json';
import { contextBudget } from '../../core/models';
import { outputLimit } from '../../providers/limits';
import type { Hardware } from './hardware';

export interface ModelShape {
  name: string;
  /** Of its weights, which is also the size of the download. */
  bytes: number;
  longestWindow: number | undefined;
  /** The `num_ctx` of its Modelfile. */
  presetWindow?: number;
  /** With a cache of 16-bit numbers. */
  cacheBytesPerToken: number;
}

/** `split` is partly on the GPU, and `cpu` is in the memory of a computer that has none. */
export type Fit = 'gpu' | 'cpu' | 'split' | 'too_large' | 'unknown';

/** The memory that a model can have. `fast` is the GPU's, or without one all of it. */
export interface Room {
  hasGpu: boolean;
  fastBytes: number;
  totalBytes: number;
}

export interface WindowChoice {
  tokens: number;
  /** What is left for the conversation. */
  budget: number;
  bytes: number;
  fit: Fit;
  /** Little or none of the fast memory is left. */
  isTight: boolean;
  isSmall: boolean;
}

const GB = 1e9;
export const USUAL_WINDOW = 16_384;
export const SMALLEST_GOOD_WINDOW = 8192;
const WINDOWS = [4096, 8192, 16_384, 32_768, 65_536, 131_072];
const TIGHT_SHARE = 0.8;
const ASSUMED_CACHE_BYTES = 128 * 1024;
/** Bytes for each number, over those of a 16-bit one. */
const CACHE_SCALES: Record<string, number | undefined> = { q8_0: 17 / 32, q4_0: 9 / 32 };

/** From the GGUF metadata that `/api/show` gives. */
export function cacheBytesPerToken(info: JsonObject): number {
  const architecture = String(info['general.architecture']);
  const number = (key: string) => {
    const value = info[`${architecture}.${key}`];
    return typeof value === 'number' && value > 0 ? value : undefined;
  };
  const [layers, heads] = [number('block_count'), number('attention.head_count')];
  if (!layers || !heads) return ASSUMED_CACHE_BYTES;
  const keyLength = number('attention.key_length') ?? (number('embedding_length') ?? 0) / heads;
  const valueLength = number('attention.value_length') ?? keyLength;
  // Where it differs from layer to layer, the server leaves it out.
  const cachedHeads = number('attention.head_count_kv') ?? Math.ceil(heads / 4);
  // Recurrent layers, and those that see only the latest tokens, do not grow with the window.
  const slides = number('attention.sliding_window') !== undefined;
  const interval =
    number('full_attention_interval') ??
    (slides && /^gemma[3-9]/.test(architecture) ? 6 : undefined) ??
    (slides && /^(gemma2|gpt-?oss)/.test(architecture) ? 2 : 1);
  const bytes = Math.ceil(layers / interval) * cachedHeads * (keyLength + valueLength) * 2;
  return bytes || ASSUMED_CACHE_BYTES;
}

/** Leaves some for the desktop and for the user's other programs. */
export function roomOn({ memoryBytes, gpus, unified }: Hardware): Room {
  const memory = Math.max(0, memoryBytes - Math.max(2 * GB, memoryBytes / 5));
  const reserve = unified ? 0 : 0.8 * GB;
  const video = gpus.reduce((sum, { bytes }) => sum + bytes - reserve, 0);
  if (gpus.length === 0) return { hasGpu: false, fastBytes: memory, totalBytes: memory };
  return { hasGpu: true, fastBytes: video, totalBytes: unified ? memory : memory + video };
}

export function windowChoice(
  model: ModelShape,
  tokens: number,
  room: Room | undefined,
  cacheType = 'f16',
): WindowChoice {
  const workingBytes = Math.min(0.3 * GB + model.bytes * 0.08, 1.5 * GB);
  const cacheBytes = model.cacheBytesPerToken * tokens * (CACHE_SCALES[cacheType] ?? 1);
  const bytes = Math.round(model.bytes + workingBytes + cacheBytes);
  return {
    tokens,
    budget: contextBudget({ contextWindow: tokens, maxOutputTokens: outputLimit(tokens) }),
    bytes,
    fit: fitOf(bytes, room),
    isTight: room !== undefined && bytes > room.fastBytes * TIGHT_SHARE,
    isSmall: tokens < SMALLEST_GOOD_WINDOW,
  };
}

function fitOf(bytes: number, room: Room | undefined): Fit {
  if (!room) return 'unknown';
  if (bytes <= room.fastBytes) return room.hasGpu ? 'gpu' : 'cpu';
  return bytes <= room.totalBytes ? 'split' : 'too_large';
}

/** The usual sizes and `also`, none above the model's maximum. */
export function windowSizes({ longestWindow = Infinity }: ModelShape, also?: number): number[] {
  const sizes = [...WINDOWS, ...(also ? [also] : [])].map((size) => Math.min(size, longestWindow));
  return [...new Set(sizes)].sort((a, b) => a - b);
}

export function defaultWindow(model: ModelShape, room: Room | undefined, cacheType?: string) {
  const at = (tokens: number) =>
    windowChoice(model, Math.min(tokens, model.longestWindow ?? Infinity), room, cacheType);
  const [small, usual] = [at(SMALLEST_GOOD_WINDOW), at(USUAL_WINDOW)];
  if (!room) return usual;
  // Going down pays only if it makes the model fit better.
  if (usual.fit === 'too_large' || usual.fit !== small.fit) return small;
  // A processor takes minutes to read a long prompt, so it needs far more room to be worth it.
  const larger = room.hasGpu
    ? [room.fastBytes >= 20 * GB && at(65_536), room.fastBytes >= 11 * GB && at(32_768)]
    : [room.fastBytes >= 48 * GB && at(32_768)];
  return larger.find((choice) => choice && !choice.isTight) || usual;
}
