import { textBlock, type ImageBlock } from '../core/messages';
import { remembered } from '../core/remembered';

const LARGEST_BASE64 = 5 * 2 ** 20;
const LONGEST_SIDE = 8000;

/** For each type, how its bytes start and whether they are all there. */
const FORMATS: [ImageBlock['mediaType'], RegExp, (bytes: Buffer) => boolean][] = [
  [
    'image/png',
    /^89504e470d0a1a0a/,
    (bytes) =>
      bytes.lastIndexOf('IEND') > 24 &&
      Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) <= LONGEST_SIDE,
  ],
  ['image/jpeg', /^ffd8ff/, (bytes) => bytes.lastIndexOf('ffd9', undefined, 'hex') > 0],
  ['image/gif', /^474946383[79]61/, (bytes) => bytes.includes(';', 13)],
  ['image/webp', /^52494646.{8}57454250/, (bytes) => bytes.readUInt32LE(4) + 8 <= bytes.length],
];

/**
 * The image under its real type, or a note if a provider would refuse it. Every request holds every
 * image, and decoding them each time would add up.
 */
export const acceptableImage = remembered(
  (image: ImageBlock) => check(image) ?? textBlock('[An image, which is damaged or too large.]'),
);

function check({ data }: ImageBlock): ImageBlock | undefined {
  if (data.length > LARGEST_BASE64) return undefined;
  const bytes = Buffer.from(data, 'base64');
  const start = bytes.toString('hex', 0, 12);
  const [mediaType] =
    FORMATS.find(([, signature, isWhole]) => signature.test(start) && isWhole(bytes)) ?? [];
  const canonical = bytes.toString('base64');
  return mediaType && { type: 'image', mediaType, data: canonical === data ? data : canonical };
}
