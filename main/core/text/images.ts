import type { ImageBlock } from '../messages';

/** 5 MB once it is encoded, which is the least that a provider takes. */
export const LARGEST_IMAGE_BYTES = 3_750_000;
const SIGNATURES: [ImageBlock['mediaType'], RegExp][] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
];

/** By content, since providers refuse an image whose declared type is wrong. */
export function imageTypeOf(bytes: Uint8Array): ImageBlock['mediaType'] | undefined {
  const start = Buffer.from(bytes.subarray(0, 12)).toString('hex');
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}
