// A mount covers only a file that exists, and is dropped when that file is replaced. So commands do
// not see the folders in which a credential could turn up, such as the home. In the place of each
// is a skeleton: a folder of the project's own, onto which the other entries are bound one by one.
import { lstat, mkdir, readlink, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { msg, PhrasedError } from '../../../core/text/phrase';
import { inBatches, namesIn } from '../../files/entries';
import { withoutMissing } from '../../files/listings';
import { isInside, realDestination } from '../../files/real-path';
import { onDisk } from '../../git/paths';
import { shortHash } from '../git/notes';
import { listed } from '../git/round';
import { Sightings } from '../git/sightings';
import type { Policy, Shelter } from '../policy';
import { enclosing, RUN, type Mount, type Plan, type Skeleton } from './mounts';
import { Store, type Entry } from './store';

const SYSTEM = [RUN, '/dev', '/proc', '/sys'];
/** Each takes several mounts, of which Linux allows 100,000. */
const MOST_ENTRIES = 10_000;

interface Ground {
  shelter: Shelter;
  shown: string[];
  mounts: Mount[];
  drafts?: string;
}

/** Plans the skeletons of one workspace. If no folder has changed, it only looks at their times. */
export class Skeletons {
  readonly #stores = new Map<string, Store>();
  #last: { key: string; sightings: Sightings; skeletons: Skeleton[] } | undefined;

  /** The mounts that a skeleton makes needless are left out. `drafts` is the command's own folder. */
  async plan({ shelter, shown }: Policy, mounts: Mount[], drafts?: string): Promise<Plan> {
    if (!shelter) return { mounts, skeletons: [] };
    const key = JSON.stringify([
      shelter,
      drafts,
      mounts.map(({ kind, path, from }) => [kind, path, from]),
    ]);
    let last = this.#last;
    if (last?.key !== key || !(await last.sightings.areCurrent())) {
      const sightings = new Sightings();
      const skeletons = await this.#planAnew({ shelter, shown, mounts, drafts }, sightings);
      last = this.#last = { key, sightings, skeletons };
    }
    const { skeletons } = last;
    const folders = new Set(skeletons.map(({ folder }) => folder));
    const isNeedless = (mount: Mount) => folders.has(dirname(mount.path)) && isCover(mount, mounts);
    return { mounts: mounts.filter((mount) => !isNeedless(mount)), skeletons };
  }

  /** Tells the model of the names that commands have made since it was last asked. */
  async notice(): Promise<string | undefined> {
    if (await this.#last?.sightings.areCurrent()) return undefined;
    const made = await Promise.all(
      [...this.#stores].map(async ([folder, store]) =>
        (await store.newNames()).map((name) => `${join(folder, name)} (in ${store.path})`),
      ),
    );
    if (made.flat().length === 0) return undefined;
    return (
      `The sandbox keeps ${listed(made.flat(), 3)} for this project's sandboxed commands only. ` +
      'The user does not have that, so put what is meant for them into the workspace.'
    );
  }

  async #planAnew(ground: Ground, sightings: Sightings) {
    const { shelter, mounts, drafts } = ground;
    const { folders, withheld, missing } = await survey(ground);
    const byPath = new Map(mounts.map((mount) => [mount.path, mount]));
    const covers = mounts.filter((mount) => isCover(mount, mounts));

    const plain = shelter.copies.filter(({ path }) => !byPath.has(path));
    const copies = new Map([...plain, ...covers].map(({ path, from }) => [path, from]));

    const entryAt = async (path: string): Promise<Entry[]> => {
      const info = await lstat(onDisk(path)).catch(() => undefined);
      const [name, from] = [basename(path), copies.get(path)];
      // The name has come since the survey, and is judged for the next command.
      if (missing.has(path)) sightings.doubt();
      if (!info || missing.has(path)) return [];
      if (copies.has(path)) return from ? [{ name, from, isFolder: false }] : [];
      const link = info.isSymbolicLink() && (await readlink(onDisk(path)).catch(() => ''));
      if (link) return [{ name, link, isFolder: false }];
      const isFolder = info.isDirectory();
      const kind = byPath.has(path) ? undefined : withheld.get(path);
      // `~/.env` may be a virtual environment.
      if (kind === 'hidden' || (!isFolder && (kind === 'mixed' || !info.isFile()))) return [];
      return [{ name, from: path, isFolder, identity: `${info.ino} ${info.birthtimeMs}` }];
    };

    let count = 0;
    const skeletonOf = async (folder: string): Promise<Skeleton> => {
      const isWritable = enclosing(folder, byPath)?.writable === true;
      const draftsHere = isWritable ? drafts : undefined;
      const name = `${basename(folder)}-${shortHash(folder).slice(0, 6)}`;
      const path = join(draftsHere ?? shelter.store, name);
      const store = draftsHere ? new Store(path) : (this.#stores.get(folder) ?? new Store(path));
      if (!draftsHere) this.#stores.set(folder, store);
      await Promise.all([sightings.look(folder), sightings.look(path)]);
      const names = await namesIn(folder).catch(() => []);
      if ((count += names.length) > MOST_ENTRIES)
        throw new PhrasedError(
          msg`The home folder and those of tools' settings have over ${MOST_ENTRIES} entries at their top, ${names.length} of them in ${folder}. Move some into a subfolder.`,
        );
      const entries = (await inBatches(names, (name) => entryAt(join(folder, name)))).flat();
      const isDraft = draftsHere !== undefined;
      const isOpen = isDraft || takesNewNames(shelter, folder);
      return { folder, store: path, isOpen, isDraft, entries: await store.furnish(entries, names) };
    };
    const deepestFirst = [...folders].sort((a, b) => b.length - a.length);
    return inBatches(deepestFirst, skeletonOf, 8);
  }
}

/** Tools keep their state in the home. What is written into the user's checkout should fail. */
function takesNewNames(shelter: Shelter, folder: string): boolean {
  const { userFolder, ownFolder, isHomeWritable, isReadOnly } = shelter;
  if (isReadOnly || isHomeWritable || isInCheckout(shelter, folder)) return false;
  return isInside(userFolder, folder) && !isInside(ownFolder, folder);
}

function isInCheckout({ checkout, userFolder }: Shelter, folder: string): boolean {
  return isInside(checkout, folder) && !isInside(checkout, userFolder);
}

/** Whether all that it does is to hide a name, or to put a copy in the place of a file. */
function isCover({ kind, path, isFolder }: Mount, mounts: Mount[]): boolean {
  if (kind !== 'hidden') return kind === 'standIn' && !isFolder;
  return !isFolder || !mounts.some((other) => other.path.startsWith(`${path}/`));
}

/** Follows the way to each place of a credential, as far as it exists. All paths are real ones. */
async function survey({ shelter, shown, mounts }: Ground) {
  const { userFolder, live } = shelter;
  const byPath = new Map(mounts.map((mount) => [mount.path, mount]));
  const real = oncePerPath((path) => realDestination(path).catch(() => path));
  const infoAt = oncePerPath((path) => stat(path).catch(() => undefined));
  const isIn = (tops: string[], path: string) =>
    tops.some((top) => `${path}/`.startsWith(`${top}/`));
  const mayExist = new Set(await withoutMissing([...shelter.mixed, ...shelter.hidden], userFolder));
  const [folders, missing] = [new Set<string>(), new Set<string>()];
  const withheld = new Map<string, 'hidden' | 'mixed'>();

  const isInCache = (path: string) => {
    const around = enclosing(path, byPath);
    return around?.writable && !isInside(around.path, userFolder);
  };
  const climbFrom = oncePerPath(async (parent) => {
    const around = enclosing(parent, byPath);
    if (isIn([...live, ...SYSTEM], parent) || /hidden|standIn/.test(around?.kind ?? '')) return;
    // A cache takes new names as it is, so the folder of a token in it must be there beforehand.
    if (isInCache(parent)) await mkdir(parent, { recursive: true }).catch(() => undefined);
    let isNearest = true;
    const top = isInCheckout(shelter, parent) ? shelter.checkout : userFolder;
    for (let at = parent; at !== '/' && (isNearest || isIn([top], at)); at = dirname(at)) {
      const info = await infoAt(at);
      if (!info) missing.add(at);
      if (!info?.isDirectory()) continue;
      if (at === parent || !isInCache(at)) folders.add(at);
      isNearest = false;
    }
  });
  const follow = (kind: 'hidden' | 'mixed') => async (given: string) => {
    const path = mayExist.has(given)
      ? await real(given)
      : join(await real(dirname(given)), basename(given));
    // A place that holds the whole home is a slip in a variable.
    if (isIn(shown, path) || isIn([path], userFolder)) return;
    withheld.set(path, kind);
    await climbFrom(dirname(path));
  };
  await Promise.all(shelter.mixed.map(follow('mixed')));
  await Promise.all(shelter.hidden.map(follow('hidden')));
  return { folders, withheld, missing };
}

function oncePerPath<Value>(work: (path: string) => Promise<Value>) {
  const known = new Map<string, Promise<Value>>();
  return (path: string) => {
    const value = known.get(path) ?? work(path);
    known.set(path, value);
    return value;
  };
}
