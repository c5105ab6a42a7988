import { access, constants, lstat, readFile, readlink } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import { attributesOf } from '../../platform/files/attributes';
import {
  foldersAbove,
  ignoreMissing,
  inBatches,
  realOrSame,
  succeeds,
} from '../../platform/files/entries';
import { slashed } from '../../platform/files/real-path';
import type { Git } from '../../platform/git/git';
import {
  holdsCredential,
  isCredentialFor,
  LARGEST_CREDENTIAL_BYTES,
} from '../../platform/secrets/credentials';
import { folderVersion, isFolder } from './folders';
import { largeIdOf, MOST_COPIED_BYTES } from './large-files';
import { kindFor, modeOf } from './modes';
import { fileAt } from './names';
import type { FileVersion } from './records';
import type { Unkept } from './snapshot-notes';
import { blobIdOf, LARGEST_BLOB_BYTES, type Store } from './store';

/** A version, `null` if nothing is there, why it is not kept, or `other` for another kind of thing. */
export type Kept = FileVersion | null | Unkept['reason'] | 'other';

/** Whether a read rule denies the file or folder at this absolute path. */
export type IsDenied = (path: string) => boolean;

interface Secret {
  /** The file's own, or that of the outermost folder which is secret as a whole, with a slash. */
  path: string;
  reason: 'denied' | 'credential';
}

// Past this, it is cheaper to list what git tracks than to read all the files.
const MOST_READ_FIRST = 200;

/** Puts single files into the store, and keeps secrets out of it. */
export class SingleFiles {
  constructor(
    readonly store: Store,
    readonly git: Git,
    private readonly readRules: () => Promise<IsDenied>,
    private readonly userFolder: string,
  ) {}

  /**
   * The files that are denied or are credentials. What the repository tracks is no credential:
   * it is meant to be copied, as a test's key is.
   */
  async secretsAmong(files: { path: string; size: number }[]): Promise<Map<string, Secret>> {
    const { git } = this;
    const isDenied = await this.readRules();
    const home = await realOrSame(this.userFolder);
    const full = (path: string) => slashed(resolve(git.cwd, path));
    const secrets = new Map<string, Secret>();
    let listing: Promise<Set<string>> | undefined;
    const isTracked = async (path: string) => (await (listing ??= trackedBy(git))).has(path);

    await inBatches(files, async ({ path, size }) => {
      const folders = isAbsolute(path) ? [] : foldersAbove(path);
      if (isDenied(full(path))) {
        const folder = folders.find((each) => isDenied(full(each)));
        return void secrets.set(path, { path: folder ? `${folder}/` : path, reason: 'denied' });
      }
      if (files.length > MOST_READ_FIRST && (await isTracked(path))) return;
      const content = () => readFile(fileAt(git.cwd, path), 'utf8').catch(() => '');
      const isCredential =
        isCredentialFor(git.cwd, home, full(path)) ||
        (size <= LARGEST_CREDENTIAL_BYTES && holdsCredential(full(path), await content()));
      if (isCredential && !(await isTracked(path)))
        secrets.set(path, { path, reason: 'credential' });
    });
    return secrets;
  }

  /** `stored` are versions that the store is known to have, of which no second copy is made. */
  async keep(path: string, stored: FileVersion[] = []): Promise<Kept> {
    const { store } = this;
    const full = fileAt(store.cwd, path);
    const info = await lstat(full, { bigint: true }).catch(ignoreMissing);
    if (!info) return null;
    if (isFolder({ path })) return info.isDirectory() ? folderVersion(modeOf(info)) : 'other';
    if (info.isSymbolicLink())
      return { blob: await store.put(await readlink(full, 'buffer')), kind: 'link' };
    if (!info.isFile()) return 'other';
    if (!(await succeeds(access(full, constants.R_OK)))) return 'unreadable';

    const size = Number(info.size);
    const facts = { kind: kindFor(info), mode: modeOf(info), attributes: await attributesOf(full) };
    const secrecy = async () => (await this.secretsAmong([{ path, size }])).get(path)?.reason;
    if (size <= LARGEST_BLOB_BYTES) {
      const content = await readFile(full);
      const id = stored.length > 0 ? blobIdOf(content) : undefined;
      const known = stored.find(({ blob }) => blob === id);
      if (known) return { blob: await store.keep(known.blob), ...facts };
      return (await secrecy()) ?? { blob: await store.put(content), ...facts };
    }

    const asLarge = async (id: string) => ({ blob: await store.keep(id), ...facts, large: true });
    for (const version of stored)
      if (version.large && (await store.holds(path, version))) return asLarge(version.blob);
    const secret = await secrecy();
    if (secret) return secret;
    const isKept = await store.large.keep(full, info, size <= MOST_COPIED_BYTES);
    return isKept ? asLarge(largeIdOf(info)) : 'size';
  }
}

async function trackedBy(git: Git): Promise<Set<string>> {
  return new Set(await git.fields(['ls-files', '-z', '--recurse-submodules']).catch(() => []));
}
