import { isAscii } from 'node:buffer';
import { constants, open, readdir, stat } from 'node:fs/promises';
import { relative } from 'node:path';
import type { FileAccess, FileInfo, TextSource } from '../../core/tools';
import { writeAtomically } from './atomic-write';
import type { DeclaredEncodings } from './declared-encodings';
import { isPlainUtf8, type Declarations } from './encoding';
import { codeOf, ignoreMissing } from './entries';
import { findLookAlike, spelledOut } from './look-alike';
import { isInside, realDestination, resolvePath } from './real-path';
import { decodeForEditing } from './splice';
import { PIECE_BYTES, streamText } from './text-file';

const LARGEST_FILE_MB = 64;
const WRITE_FAILURES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would be larger than the system allows',
  EROFS: 'the file system is read-only',
  EACCES: 'it or its folder is read-only',
  EPERM: 'it or its folder is protected',
  EBUSY: 'another program has it locked',
  ENOTDIR: 'a part of its path is a file',
  EEXIST: 'a part of its path is a file',
  ENAMETOOLONG: 'its name is too long',
};

export interface FileScope {
  cwd: string;
  signal: AbortSignal;
  /** Takes an absolute path. */
  mayRead: (path: string) => Promise<boolean>;
  encodingsOf: DeclaredEncodings;
}

/** The file access that tools get. */
export function createFileAccess({
  cwd,
  signal,
  mayRead,
  encodingsOf,
}: FileScope): Omit<FileAccess, 'mayHideSecrets'> {
  const resolve = (path: string) => resolvePath(cwd, path);

  async function describe(path: string): Promise<FileInfo | undefined> {
    const found = await stat(resolve(path)).catch(ignoreMissing);
    if (!found) return undefined;
    const kind = found.isFile() ? 'file' : found.isDirectory() ? 'folder' : 'other';
    return { kind, size: found.size };
  }

  async function missing(path: string): Promise<Error> {
    const meant = await findLookAlike(resolve(path));
    if (meant === undefined || meant === resolve(path) || !(await mayRead(meant))) {
      return new Error(`${path} does not exist. Use glob to find the file.`);
    }
    const shown = spelledOut(isInside(cwd, meant) ? relative(cwd, meant) : meant);
    return new Error(`${path} does not exist, but ${shown} does. Spell it exactly so.`);
  }

  async function read(path: string, { limit }: { limit?: number } = {}): Promise<Uint8Array> {
    const info = await describe(path);
    if (!info) throw await missing(path);
    if (info.kind === 'folder') throw new Error(`${path} is a folder.`);
    if (info.kind === 'other') {
      throw new Error(`${path} is not a regular file but a pipe, socket or device.`);
    }
    if ((limit ?? info.size) > LARGEST_FILE_MB * 2 ** 20) {
      throw new Error(`${path} is over ${LARGEST_FILE_MB} MB. Work on it with bash.`);
    }
    // If a pipe has taken the file's place since, a plain open would wait for a writer.
    const file = await open(resolve(path), constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      signal.throwIfAborted();
      // The byte to spare shows a file that is not of the size that it was said to be.
      const length = limit ?? info.size + 1;
      const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, 0);
      const isAll = limit !== undefined || bytesRead === info.size;
      return isAll ? buffer.subarray(0, bytesRead) : await file.readFile({ signal });
    } finally {
      await file.close();
    }
  }

  async function holds(path: string, expected: Uint8Array | null): Promise<boolean> {
    const info = await describe(path);
    if (!info || !expected) return !info && !expected;
    return info.size === expected.length && Buffer.compare(await read(path), expected) === 0;
  }

  /** Valid UTF-8 reads the same whatever is declared, which spares most reads the looking. */
  async function declarationsOf(bytes: Uint8Array, source: TextSource = {}): Promise<Declarations> {
    const { path, encoding: named, adding = '' } = source;
    const isNew = bytes.length === 0 && adding !== '';
    const mayMatter = isNew || !isPlainUtf8(bytes) || (/\P{ASCII}/u.test(adding) && isAscii(bytes));
    if (named || path === undefined || !mayMatter) return { named };
    return { declared: await encodingsOf(resolve(path)) };
  }

  return {
    resolve,
    realPath: (path) => realDestination(resolve(path)),
    stat: describe,
    mayRead: (path) => mayRead(resolve(path)),
    read,
    decode: async (bytes, source) => decodeForEditing(bytes, await declarationsOf(bytes, source)),

    async list(path) {
      const entries = await readdir(resolve(path), { withFileTypes: true });
      return entries.map((entry) => entry.name + (entry.isDirectory() ? '/' : '')).sort();
    },

    async streamText(path, { encoding } = {}) {
      const start = await read(path, { limit: PIECE_BYTES });
      return streamText(
        resolve(path),
        start,
        (bytes) => declarationsOf(bytes, { path, encoding }),
        signal,
      );
    },

    async write(path, content, { replacing } = {}) {
      signal.throwIfAborted();
      try {
        await writeAtomically(resolve(path), content, undefined, async () => {
          if (replacing === undefined || (await holds(path, replacing))) return;
          throw new Error(`${path} changed just now, and was left alone. Read it again.`);
        });
      } catch (error) {
        const reason = WRITE_FAILURES[codeOf(error) ?? ''];
        if (!reason) throw error;
        throw new Error(`Cannot write ${path}: ${reason}. Nothing was changed.`, { cause: error });
      }
    },
  };
}
