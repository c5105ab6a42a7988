// Brings a stand-in's new objects into the real repository. Each is copied first, and the copy is
// checked against its name, so that none can stand for another.
import { createHash, randomUUID } from 'node:crypto';
import { constants, createReadStream } from 'node:fs';
import { chmod, copyFile, mkdir, open, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createInflate } from 'node:zlib';
import { inBatches, isThere, succeeds } from '../../files/entries';
import type { Git } from '../../git/git';
import { linkOrCopy } from '../../steps/git-locks';
import { ignoreExisting, type Folder } from './folder';
import { ignoreRefusal } from './round';

const FAN_OUT = /^[\da-f]{2}$/;
const LOOSE = /^objects\/([\da-f]{2})\/([\da-f]{38}|[\da-f]{62})$/;
const LARGE = /^lfs\/objects\/([\da-f]{2})\/([\da-f]{2})\/(\1\2[\da-f]{60})$/;
const PROMISORS = '^(remote\\..*\\.promisor|extensions\\.partial)';
const AT_ONCE = 32;

export class NewObjects {
  /** Files of the stand-in that have been dealt with. */
  readonly #done = new Set<string>();
  readonly #damaged = new Set<string>();

  /** `real` is the real folder that holds `objects`, and `git` is in that repository. */
  constructor(
    private readonly standIn: Folder,
    private readonly real: string,
    private readonly git: Git,
  ) {}

  async bringOut(): Promise<void> {
    const { standIn } = this;
    const [top, lfs] = await Promise.all([standIn.list('objects'), standIn.list('lfs')]);
    const folders = top.folders.filter((name) => FAN_OUT.test(name));
    for (const name of top.files) if (FAN_OUT.test(name)) this.#damaged.add(`objects/${name}`);
    const holders = folders.map((name) => `objects/${name}`);
    if (lfs.folders.includes('objects')) holders.push('lfs/objects');
    const files = (await inBatches(holders, (folder) => standIn.walk(folder))).flat();
    const fresh = files.filter((path) => !this.#done.has(path));
    await inBatches(fresh, (path) => this.#bringFile(path), AT_ONCE);

    // Listed only now, since a loose object that has gone meanwhile is in one. Its index comes last.
    const packs = await standIn.list('objects/pack');
    const inPacks = packs.files.map((name) => `objects/pack/${name}`);
    for (const index of inPacks.filter((path) => path.endsWith('.idx') && !this.#done.has(path))) {
      const stem = index.slice(0, -'idx'.length);
      await this.#bringPack(`${stem}pack`, inPacks.includes(`${stem}promisor`));
      for (const path of inPacks) if (path.startsWith(stem)) this.#done.add(path);
    }
  }

  /** The stand-in finds them in the real repository from now on. No command may be running. */
  async clear(): Promise<void> {
    const paths = [...this.#done, ...this.#damaged];
    this.#done.clear();
    this.#damaged.clear();
    if (paths.some((path) => path.endsWith('.idx'))) paths.push('objects/pack/multi-pack-index');
    await inBatches(paths, (path) => this.standIn.unlink(path));
    const folders = new Set(paths.map((path) => dirname(path)));
    folders.delete('objects/pack');
    await inBatches([...folders], (folder) => this.standIn.prune(folder, 1));
  }

  async #bringFile(path: string): Promise<void> {
    const [loose, large] = [LOOSE.exec(path), LARGE.exec(path)];
    const id = loose ? loose.slice(1).join('') : large?.[3];
    if (!id) return;
    const target = join(this.real, path);
    const now = new Date();
    // As git does, so that a `git gc` that is under way takes it for new.
    if (await succeeds(utimes(target, now, now))) return void this.#done.add(path);
    // Not every program writes an object at once, so one that is damaged is looked at again.
    await this.#withCopy(path, 'objects/tmp_obj_', async (copy) => {
      if ((await idOf(copy, id.length, loose !== null)) !== id) return void this.#damaged.add(path);
      await chmod(copy, loose ? 0o444 : 0o644);
      await this.#makeFolder(dirname(target));
      await linkOrCopy(copy, target).catch(ignoreExisting);
      this.#done.add(path);
    });
  }

  /** The stand-in's index of the pack could name any object, so git makes one anew. */
  async #bringPack(path: string, isPromised: boolean): Promise<void> {
    if (await isThere(join(this.real, path.replace(/pack$/, 'idx')))) return;
    await this.#withCopy(path, 'objects/tmp_pack_', async (copy) => {
      const index = `${copy}.idx`;
      try {
        const command = ['-c', 'pack.writeReverseIndex=false', 'index-pack', '-o', index, copy];
        const name = (await this.git.run(command).catch(ignoreRefusal))?.trim();
        if (!name) return;
        const stem = join(this.real, 'objects', 'pack', `pack-${name}`);
        await this.#makeFolder(dirname(stem));
        await chmod(copy, 0o444);
        const file = await open(copy);
        await file.sync().finally(() => file.close());
        if (isPromised && (await this.git.ask(['config', '--get-regexp', PROMISORS])))
          await writeFile(`${stem}.promisor`, '', { flag: 'wx' }).catch(ignoreExisting);
        await linkOrCopy(copy, `${stem}.pack`).catch(ignoreExisting);
        await linkOrCopy(index, `${stem}.idx`).catch(ignoreExisting);
      } finally {
        await rm(index, { force: true });
      }
    });
  }

  /** `git gc` removes a file of such a name that a crash has left. */
  async #withCopy(path: string, prefix: string, work: (copy: string) => Promise<void>) {
    const copy = join(this.real, prefix + randomUUID());
    let failure: Error | undefined;
    const take = (held: string) =>
      copyFile(held, copy, constants.COPYFILE_FICLONE).then(
        () => true,
        (error: Error) => void (failure = error),
      );
    try {
      if (await this.standIn.withFile(path, take)) await work(copy);
      if (failure) throw failure;
    } finally {
      await rm(copy, { force: true });
    }
  }

  /** With the mode of `objects`, which is wider in a repository that a group shares. */
  async #makeFolder(folder: string): Promise<void> {
    if ((await mkdir(folder, { recursive: true })) === undefined) return;
    await chmod(folder, (await stat(join(this.real, 'objects'))).mode);
  }
}

/** `undefined` if it is damaged. */
async function idOf(file: string, digits: number, isCompressed: boolean) {
  const hash = createHash(digits === 40 ? 'sha1' : 'sha256');
  const source = createReadStream(file);
  if (!isCompressed) return pipeline(source, hash).then(() => hash.digest('hex'));
  const inflate = createInflate();
  const isWhole = await pipeline(source, inflate, hash).then(
    async () => inflate.bytesWritten === (await stat(file)).size,
    () => false,
  );
  return isWhole ? hash.digest('hex') : undefined;
}
