// A rule about paths cannot let git add objects and keep `rm` from removing them. So each object has
// a second name, which takes no room, and one that is gone and missed comes back from there.
import { randomBytes } from 'node:crypto';
import { link, mkdir, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { inBatches } from '../../files/entries';
import { tryLock, type Unlock } from '../../files/lock';
import { realDestination } from '../../files/real-path';
import { Sightings } from './sightings';

const NAME = /^spare-[\da-f]+$/;
const HOLDER = /^(?:[\da-f]{2}|pack)$/;
const OBJECT = /^(?:[\da-f]{38,62}|.+\.(?:pack|idx|promisor))$/;

export class SpareObjects {
  readonly #sightings = new Sightings();
  readonly #objects: string;
  readonly #spares: string;
  readonly #inTurn = pLimit(1);
  #unlock: Unlock | undefined;

  /** `isWhole` says whether the repository has all that its refs and indexes lead to. */
  constructor(
    commonFolder: string,
    folder: string,
    private readonly isWhole: () => Promise<boolean>,
  ) {
    this.#objects = join(commonFolder, 'objects');
    this.#spares = join(folder, `spare-${randomBytes(6).toString('hex')}`);
  }

  /** Returns whether any had to be put back. `git gc` removes objects too, which is no loss. */
  keep(): Promise<boolean> {
    return this.#inTurn(() => this.#keep());
  }

  async close(): Promise<void> {
    await this.#inTurn(() => undefined);
    await drop(this.#spares, this.#unlock);
    this.#unlock = undefined;
  }

  async #keep(): Promise<boolean> {
    if (await this.#sightings.areCurrent()) return false;
    this.#unlock ??= await this.#takePlace();
    this.#sightings.begin();
    const [real, spare] = await Promise.all([
      this.#filesIn(this.#objects),
      this.#filesIn(this.#spares),
    ]);
    const fresh = [...real].filter((path) => !spare.has(path));
    await linkAll(fresh, this.#objects, this.#spares);
    const gone = [...spare].filter((path) => !real.has(path));
    const isMissed = gone.length > 0 && !(await this.isWhole());
    if (isMissed) await linkAll(gone, this.#spares, this.#objects);
    else await inBatches(gone, (path) => rm(join(this.#spares, path), { force: true }));
    return isMissed;
  }

  /** The spares that a crash has left go first. */
  async #takePlace(): Promise<Unlock | undefined> {
    const folder = dirname(this.#spares);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    for (const name of (await readdir(folder)).filter((each) => NAME.test(each)))
      await drop(join(folder, name), await tryLock(join(folder, name)));
    return tryLock(this.#spares);
  }

  async #filesIn(root: string): Promise<Set<string>> {
    const list = (folder: string) =>
      this.#sightings.of(folder, [folder], () =>
        readdir(folder, { withFileTypes: true }).catch(() => []),
      );
    const holders = (await list(root)).filter(
      (each) => each.isDirectory() && HOLDER.test(each.name),
    );
    const inside = async ({ name: holder }: { name: string }) =>
      (await list(join(root, holder)))
        .filter((each) => each.isFile() && OBJECT.test(each.name))
        .map(({ name }) => join(holder, name));
    return new Set((await inBatches(holders, inside)).flat());
  }
}

async function drop(spares: string, unlock: Unlock | undefined): Promise<void> {
  if (!unlock) return;
  await rm(spares, { recursive: true, force: true }).finally(unlock);
  await rm(`${spares}.lock`, { force: true });
}

/** On another disk there can be no second name. */
async function linkAll(paths: string[], from: string, to: string): Promise<void> {
  const folders = new Set<string>();
  for (const folder of new Set(paths.map((path) => dirname(join(to, path))))) {
    // A command may have left a link there.
    if ((await realDestination(folder)) !== folder) continue;
    await mkdir(folder, { recursive: true });
    folders.add(folder);
  }
  const wanted = paths.filter((path) => folders.has(dirname(join(to, path))));
  await inBatches(wanted, (path) => link(join(from, path), join(to, path)).catch(() => undefined));
}
