// The models of Ollama's library that the wizard offers. All of them call tools.

/** A light model uses at most 4 billion parameters a token, so a processor alone is bearable. */
export const CATALOGUE = [
  { name: 'qwen3.5:2b', gigabytes: 2.7, cacheKib: 12, longestWindow: 262_144, isLight: true },
  { name: 'qwen3.5:4b', gigabytes: 3.4, cacheKib: 32, longestWindow: 262_144, isLight: true },
  { name: 'qwen3.5:9b', gigabytes: 6.6, cacheKib: 32, longestWindow: 262_144, isLight: false },
  { name: 'gemma4:12b', gigabytes: 7.6, cacheKib: 10, longestWindow: 262_144, isLight: false },
  { name: 'gpt-oss:20b', gigabytes: 14, cacheKib: 24, longestWindow: 131_072, isLight: true },
  { name: 'qwen3-coder:30b', gigabytes: 19, cacheKib: 96, longestWindow: 262_144, isLight: true },
  { name: 'qwen3.5:35b-a3b', gigabytes: 24, cacheKib: 20, longestWindow: 262_144, isLight: true },
  { name: 'gpt-oss:120b', gigabytes: 65, cacheKib: 36, longestWindow: 131_072, isLight: false },
].map(({ gigabytes, cacheKib, ...offer }) => ({
  ...offer,
  bytes: gigabytes * 1e9,
  cacheBytesPerToken: cacheKib * 1024,
}));
