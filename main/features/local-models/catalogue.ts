// The models of Ollama's library that the wizard offers. All of them call tools.
import type { ModelShape } from './memory';

interface Offer extends ModelShape {
  /** It uses at most 4 billion parameters for a token, so a processor alone is bearable. */
  isLight: boolean;
}

const offer = (
  name: string,
  gigabytes: number,
  cacheKibibytes: number,
  longestWindow: number,
  isLight: boolean,
): Offer => ({
  name,
  bytes: gigabytes * 1e9,
  cacheBytesPerToken: cacheKibibytes * 1024,
  longestWindow,
  isLight,
});

export const CATALOGUE = [
  offer('qwen3.5:2b', 2.7, 12, 262_144, true),
  offer('qwen3.5:4b', 3.4, 32, 262_144, true),
  offer('qwen3.5:9b', 6.6, 32, 262_144, false),
  offer('gemma4:12b', 7.6, 10, 262_144, false),
  offer('gpt-oss:20b', 14, 24, 131_072, true),
  offer('qwen3-coder:30b', 19, 96, 262_144, true),
  offer('qwen3.5:35b-a3b', 24, 20, 262_144, true),
  offer('gpt-oss:120b', 65, 36, 131_072, false),
];
