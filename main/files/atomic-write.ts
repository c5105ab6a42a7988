import { randomBytes } from 'node:crypto';
import { access, constants, mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ignoreMissing } from '../core/errors';
import { realDestination } from './real-path';

/**
 * Replaces a file as a whole or not at all. A symbolic link stays a link, and the file keeps its
 * mode unless one is given.
 */
export async function writeAtomically(
  path: string,
  content: string | Uint8Array,
  mode?: number,
): Promise<void> {
  const target = await realDestination(path);
  const existing = await stat(target).catch(ignoreMissing);
  if (existing && !existing.isFile()) throw new Error(`${path} is not a regular file.`);
  // A rename would replace even a file that was made read-only on purpose.
  if (existing) await access(target, constants.W_OK);
  await mkdir(dirname(target), { recursive: true });

  const temporary = join(dirname(target), `.coppice-${randomBytes(6).toString('hex')}.tmp`);
  const finalMode = mode ?? existing?.mode;
  try {
    const file = await open(temporary, 'wx', finalMode);
    try {
      await file.writeFile(content);
      // The mode given to `open` is narrowed by the umask.
      if (finalMode !== undefined) await file.chmod(finalMode);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}
