import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { infoOf } from '../../platform/files/entries';
import { readRealFile } from '../../platform/files/real-file';
import type { ChangedFile } from '../../platform/git/changes';
import type { Comparison } from '../../platform/git/comparison';
import { imageIn, MOST_BYTES } from '../images';
import type { ImageSide } from './contract';

/** A changed image as it was and as it is. Its bytes tell whether it is one, and no link is followed. */
export async function imagesOf(comparison: Comparison, { path, base, status }: ChangedFile) {
  const before = base ? sideOf(await comparison.blob(base.blob, MOST_BYTES.each + 1)) : null;
  if (status === 'deleted') return { before, after: null };
  const file = join(await realpath(comparison.cwd), path);
  if (((await infoOf(file))?.size ?? 0) > MOST_BYTES.each)
    return { before, after: 'huge' as const };
  const bytes = await readRealFile(file, MOST_BYTES.each).catch(() => undefined);
  return { before, after: bytes ? sideOf(bytes) : 'no_image' };
}

function sideOf(bytes: Buffer): ImageSide {
  return bytes.length > MOST_BYTES.each ? 'huge' : (imageIn(bytes) ?? 'no_image');
}
