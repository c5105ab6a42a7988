import type { ImageBlock } from '../backend/contract';
import { t } from '../locale';

const LARGEST_BYTES = 3_750_000;
// Providers scale larger images down anyway, or refuse them.
const LONGEST_SIDE = 2000;

/** Redraws any image that the browser can read as one that every provider takes. */
export async function prepareImage(file: File): Promise<ImageBlock> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(t.composer.unreadableImage(file.name));
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale)];
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();

  const lossless = file.type === 'image/jpeg' ? undefined : await canvas.convertToBlob();
  if (lossless && lossless.size <= LARGEST_BYTES) return blockOf(lossless, 'image/png');
  return blockOf(await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 }), 'image/jpeg');
}

function blockOf(blob: Blob, mediaType: ImageBlock['mediaType']): Promise<ImageBlock> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(reader.error?.message));
    reader.onload = () => {
      const address = reader.result as string;
      resolve({ type: 'image', mediaType, data: address.slice(address.indexOf(',') + 1) });
    };
    reader.readAsDataURL(blob);
  });
}
