// Notices when a repository loses history, and sets aside what its mirror had until then. A loss is
// a folder that is named after its time: the whole mirror, or just the refs that were deleted.
import { createHash } from 'node:crypto';
import { lstat, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { filesIn, ignoreMissing, inBatches, namesIn, succeeds } from '../../platform/files/entries';
import { withLock } from '../../platform/files/lock';
import { isInside, slashed } from '../../platform/files/real-path';
import { renamePatiently } from '../../platform/files/rename';
import { kindFor } from './modes';
import { isSame, type FileChange, type FileVersion } from './records';
import {
  contentToKeep,
  isLasting,
  isObject,
  isSecret,
  RepositoryMirror,
  type Drift,
} from './repository-mirror';
import type { IsDenied } from './single-files';
import { LARGEST_BLOB_BYTES, type Store } from './store';

const OBJECT = /^(.*?)objects\/(?:(?:\w\w\/)+\w+|pack\/.*\.pack)$/;
const STASH = 'refs/stash';
const STASH_LIST = 'logs/refs/stash';
// Coppice's own branches come and go with their worktrees, which are kept by other means.
const OF_WORTH = /^refs\/(?:heads\/(?!coppice\/)|tags\/)/;

export class Repositories {
  readonly #mirrors = new Map<string, RepositoryMirror>();

  constructor(
    private readonly store: Store,
    private readonly readRules: () => Promise<IsDenied>,
  ) {}

  /** Absolute. */
  get unkept(): string[] {
    return [...this.#mirrors.values()].flatMap(({ unkept }) => [...unkept]);
  }

  /** Brings the mirrors of these `.git` folders up to date. */
  async mirror(gitFolders: string[], signal?: AbortSignal): Promise<void> {
    const isDenied = await this.readRules();
    for (const source of new Set(gitFolders)) {
      // The sandbox hides such a repository as a whole.
      if (isDenied(slashed(join(source, 'HEAD')))) continue;
      const place = this.#placeOf(source);
      const mirror = this.#mirrors.get(source) ?? new RepositoryMirror(source, join(place, 'now'));
      this.#mirrors.set(source, mirror);
      await mkdir(place, { recursive: true, mode: 0o700 });
      await withLock(place, () => this.#update(mirror, place, isDenied), signal);
    }
  }

  /** What the mirrored repositories have lost after that time. */
  async lossesSince(time: number): Promise<FileChange[]> {
    const changes: FileChange[][] = [];
    for (const source of this.#mirrors.keys()) {
      const place = this.#placeOf(source);
      const names = await namesIn(place);
      for (const name of names.filter((each) => parseInt(each) > time).sort())
        changes.push(await this.#changesOf(source, join(place, name), name.endsWith('whole')));
    }
    return changes.flat();
  }

  #placeOf(source: string): string {
    const name = createHash('sha256').update(source).digest('hex').slice(0, 16);
    return join(this.store.folder, 'repositories', name);
  }

  async #update(mirror: RepositoryMirror, place: string, isDenied: IsDenied): Promise<void> {
    const drift = await mirror.drift();
    if (await this.#isDestroyed(mirror, drift)) {
      await renamePatiently(mirror.folder, join(place, `${Date.now()}-whole`));
      return mirror.follow(await mirror.drift(), isDenied);
    }
    const loss = join(place, `${Date.now()}-refs`);
    for (const [path, content] of await deletedRefs(this.store, mirror, drift)) {
      await mkdir(join(loss, path, '..'), { recursive: true });
      await writeFile(join(loss, path), content);
    }
    await mirror.follow(drift, isDenied);
  }

  /** Housekeeping removes objects too, but none that a ref leads to. */
  async #isDestroyed({ source, folder }: RepositoryMirror, { fresh, gone }: Drift) {
    if (gone.includes('HEAD')) return true;
    const rootsOf = (paths: string[]) =>
      new Set(paths.flatMap((path) => OBJECT.exec(path)?.[1] ?? []));
    const repacked = rootsOf(fresh.filter((path) => path.endsWith('.pack')));
    for (const root of rootsOf(gone)) {
      if (root.endsWith('lfs/')) return true;
      const tips = [...(await refsIn(join(folder, root))).values()];
      // A walk through all history is slow, and after a new pack the tips tell enough.
      const walk = repacked.has(root) ? '--no-walk' : '--objects';
      const options = {
        input: tips.map((id) => `${id}\n`).join(''),
        variables: {
          GIT_OBJECT_DIRECTORY: join(source, root, 'objects'),
          GIT_SHALLOW_FILE: join(folder, root, 'shallow'),
        },
      };
      const check = this.store.bytes(['rev-list', walk, '--quiet', '--stdin'], options);
      if (!(await succeeds(check))) return true;
    }
    return false;
  }

  async #changesOf(source: string, loss: string, isWhole: boolean): Promise<FileChange[]> {
    const { cwd } = this.store;
    const repository = isInside(cwd, source) ? slashed(relative(cwd, source)) : slashed(source);
    const [then, now] = await Promise.all([filesIn(loss), isWhole ? filesIn(source) : []]);
    // New objects do no harm, and may be needed by what stays.
    const objects = new Set(now.filter(isObject));
    const isDenied = await this.readRules();
    const paths = [...new Set([...then, ...now.filter(isLasting)])].filter(
      (path) => !objects.has(path) && !isDenied(slashed(join(source, path))),
    );
    const changeOf = async (path: string): Promise<FileChange> => ({
      path: `${repository}/${path}`,
      before: await this.#keep(loss, path),
      after: await this.#keep(source, path),
      ignored: true,
      ...(isWhole && { repository }),
    });
    const changes = await inBatches(paths.sort(), changeOf, 8);
    return changes.filter(({ before, after }) => !isSame(before, after));
  }

  async #keep(folder: string, path: string): Promise<FileVersion | null> {
    const info = await lstat(join(folder, path)).catch(ignoreMissing);
    if (!info?.isFile() || (await isSecret(folder, path))) return null;
    const kind = kindFor(info);
    if (info.size <= LARGEST_BLOB_BYTES)
      return { blob: await this.store.put(await contentToKeep(folder, path)), kind };
    const blob = await this.store.keep(await this.store.large.adopt(join(folder, path)));
    return { blob, kind, large: true };
  }
}

/** Drops the losses from before that time, and the mirrors that have not changed since. */
export async function pruneRepositories({ folder }: Store, time: number): Promise<void> {
  const all = join(folder, 'repositories');
  for (const place of (await readdir(all, { withFileTypes: true }).catch(ignoreMissing)) ?? []) {
    for (const name of place.isDirectory() ? await readdir(join(all, place.name)) : []) {
      const path = join(all, place.name, name);
      if ((await lstat(path)).ctimeMs < time) await rm(path, { recursive: true, force: true });
    }
  }
}

/** The files that would bring back the branches, tags and stashes which are gone or replaced. */
async function deletedRefs(
  store: Store,
  { source, folder }: RepositoryMirror,
  { fresh, gone }: Drift,
) {
  const files = new Map<string, string>();
  const mayHaveLost =
    gone.some((path) => path.startsWith('refs/')) ||
    [...fresh, ...gone].some(
      (path) => path === 'packed-refs' || OF_WORTH.test(path) || path === STASH_LIST,
    );
  if (!mayHaveLost) return files;
  const [before, now] = await Promise.all([refsIn(folder), refsIn(source)]);
  for (const [name, id] of before) {
    const present = now.get(name);
    if (!OF_WORTH.test(name) || present === id) continue;
    const isBranch = present !== undefined && name.startsWith('refs/heads/');
    if (!isBranch || (await wasForced(store, source, name, [id, present])))
      files.set(name, `${id}\n`);
  }

  const [stashed = '', still = ''] = await Promise.all(
    [folder, source].map((each) => textOf(each, STASH_LIST)),
  );
  const top = before.get(STASH);
  const ids = stashed.match(/(?<=^\w+ )\w+/gm) ?? [];
  if (top && ids.some((id) => !still.includes(` ${id} `)))
    files.set(STASH, `${top}\n`).set(STASH_LIST, stashed);
  return files;
}

/** Whether a branch has lost commits. A checked-out branch moves with its files, and stays. */
async function wasForced(store: Store, source: string, name: string, [from, to]: string[]) {
  const worktrees = await namesIn(join(source, 'worktrees'));
  const heads = ['HEAD', ...worktrees.map((each) => `worktrees/${each}/HEAD`)];
  const texts = await Promise.all(heads.map((head) => textOf(source, head)));
  if (texts.includes(`ref: ${name}\n`)) return false;
  const variables = { GIT_OBJECT_DIRECTORY: join(source, 'objects') };
  const lost = store.line(['rev-list', '-1', `${to}..${from}`], { variables });
  return lost.then(Boolean, () => false);
}

/** The commit or tag that each ref is at. */
async function refsIn(gitFolder: string): Promise<Map<string, string>> {
  const packed = (await textOf(gitFolder, 'packed-refs')).matchAll(/^([\da-f]{40,}) (.+)$/gm);
  const refs = new Map([...packed].map(([, id = '', name = '']) => [name, id]));
  const loose = ['HEAD', ...(await filesIn(gitFolder, 'refs/')).filter(isLasting)];
  await inBatches(loose, async (name) => {
    const id = /^[\da-f]{40,}/.exec(await textOf(gitFolder, name))?.[0];
    if (id) refs.set(name, id);
  });
  return refs;
}

function textOf(folder: string, path: string): Promise<string> {
  return readFile(join(folder, path), 'utf8').catch(() => '');
}
