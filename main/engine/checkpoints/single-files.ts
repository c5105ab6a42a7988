import { access, constants, lstat, readFile, readlink } from 'node:fs/promises';
import { attributesOf } from '../../platform/files/attributes';
import { ignoreMissing } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { folderVersion, isFolder } from './folders';
import { largeIdOf, MOST_COPIED_BYTES } from './large-files';
import { kindFor, modeOf } from './modes';
import { fileAt } from './names';
import type { FileVersion } from './records';
import { secretsAmong, type IsDenied } from './secrecy';
import type { Unkept } from './snapshot-notes';
import { blobIdOf, LARGEST_BLOB_BYTES, type Store } from './store';

/** A version, `null` if nothing is there, why it is not kept, or `other` for another kind of thing. */
export type Kept = FileVersion | null | Unkept['reason'] | 'other';

/** Puts single files into the store, and keeps secrets out of it. */
export class SingleFiles {
  constructor(
    readonly store: Store,
    readonly git: Git,
    private readonly readRules: () => Promise<IsDenied>,
    private readonly userFolder: string,
  ) {}

  async secretsAmong(files: { path: string; size: number }[]) {
    return secretsAmong(this.git, files, await this.readRules(), this.userFolder);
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
    if ((await access(full, constants.R_OK).catch(() => false)) === false) return 'unreadable';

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
