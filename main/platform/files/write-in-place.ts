import { randomBytes } from 'node:crypto';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../../core/text/phrase';
import { codeOf } from './entries';

/**
 * For a file that a rename cannot replace. No system makes this atomic, so the old content is first
 * made durable in a copy, which a failure restores and a crash leaves behind.
 */
export async function writeInPlace(
  path: string,
  content: Uint8Array,
  mode: number | undefined,
  confirm: () => Promise<void>,
): Promise<void> {
  const file = await open(path, 'r+');
  try {
    const old = await file.readFile();
    const backup = await saveCopy(dirname(path), path, old).catch((error: unknown) => {
      if (!/^(EACCES|EPERM|EROFS)$/.test(codeOf(error) ?? '')) throw error;
      return saveCopy(tmpdir(), path, old);
    });
    let touched = false;
    try {
      await confirm();
      if (mode !== undefined) await file.chmod(mode);
      touched = true;
      // Growing comes first, so that a full disk shows before an old byte is gone.
      await writeAt(file, content.subarray(old.length), old.length);
      await overwrite(file, content);
    } catch (error) {
      if (touched) {
        await overwrite(file, old).catch(() => {
          const loss = `${path} is only partly written (${messageOf(error)}).`;
          throw new Error(`${loss} Its old content is in ${backup}.`, { cause: error });
        });
      }
      await rm(backup, { force: true });
      throw error;
    }
    await rm(backup, { force: true });
  } finally {
    await file.close();
  }
}

async function saveCopy(folder: string, original: string, content: Uint8Array): Promise<string> {
  const name = [...basename(original)].slice(0, 50).join('');
  const path = join(folder, `${name}.${randomBytes(4).toString('hex')}.coppice-backup`);
  const file = await open(path, 'wx', 0o600);
  try {
    await overwrite(file, content).finally(() => file.close());
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
  return path;
}

async function overwrite(file: FileHandle, content: Uint8Array): Promise<void> {
  await writeAt(file, content, 0);
  await file.truncate(content.length);
  await file.sync();
}

async function writeAt(file: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length;) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }
}
