import { readdir, readFile, stat } from 'node:fs/promises';
import { ignoreMissing } from '../core/errors';
import type { FileAccess, FileInfo } from '../core/tools';
import { writeAtomically } from './atomic-write';
import { resolvePath } from './real-path';

const LARGEST_FILE_MB = 64;

export interface FileScope {
  cwd: string;
  signal: AbortSignal;
  /** Takes an absolute path. */
  mayRead: (path: string) => Promise<boolean>;
}

/** The file access that tools get. */
export function createFileAccess({ cwd, signal, mayRead }: FileScope): FileAccess {
  const resolve = (path: string) => resolvePath(cwd, path);

  async function describe(path: string): Promise<FileInfo | undefined> {
    const found = await stat(resolve(path)).catch(ignoreMissing);
    if (!found) return undefined;
    const kind = found.isFile() ? 'file' : found.isDirectory() ? 'folder' : 'other';
    return { kind, size: found.size };
  }

  return {
    resolve,
    stat: describe,
    mayRead: (path) => mayRead(resolve(path)),

    async list(path) {
      const entries = await readdir(resolve(path), { withFileTypes: true });
      return entries.map((entry) => entry.name + (entry.isDirectory() ? '/' : '')).sort();
    },

    async read(path) {
      const info = await describe(path);
      if (!info) throw new Error(`${path} does not exist. Use glob to find the file.`);
      // Reading a pipe or a device might never end.
      if (info.kind !== 'file') throw new Error(`${path} is not a regular file.`);
      if (info.size > LARGEST_FILE_MB * 2 ** 20) {
        throw new Error(
          `${path} is over ${LARGEST_FILE_MB} MB. Use grep, or bash with head or sed.`,
        );
      }
      return readFile(resolve(path), { signal });
    },

    async write(path, content) {
      signal.throwIfAborted();
      await writeAtomically(resolve(path), content);
    },
  };
}
