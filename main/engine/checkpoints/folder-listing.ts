// A workspace's folders and their permissions. A git tree knows a folder only by the files in it.
import { lstat, type Stats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { promisify } from 'node:util';
import { codeOf, inBatches } from '../../platform/files/entries';
import { decodePath } from '../../platform/git/paths';
import { folderVersion, WORKSPACE } from './folders';
import { modeOf } from './modes';
import { fileAt, isWithin } from './names';
import { isSame, type FileChange } from './records';

/** Paths end in a slash. */
export interface FolderListing {
  modes: [path: string, mode: number | null][];
  /** The folders that could not be looked into. */
  closed: string[];
}

interface Content {
  /** Differs once an entry has come or gone. Absent if it cannot be trusted to. */
  stamp?: string;
  folders: string[];
  hasRepository: boolean;
  isClosed: boolean;
}

type Glance = Map<string, Stats | undefined>;

const MOST_FOLDERS = 200_000;
const FOLDERS_AT_ONCE = 512;
// A folder's time is coarse, and may hide a change that follows at once.
export const SETTLED_MS = 2000;
// For thousands of calls, it takes half the time of the one in `node:fs/promises`.
const describe = promisify(lstat);

/** Reads only the folders that have changed since it last did. */
export class FolderLister {
  #known = new Map<string, Content>();

  constructor(private readonly cwd: string) {}

  /** The part of the work that need not wait for what is left out. */
  async glance(): Promise<Glance> {
    const paths = [...this.#known.keys()];
    const infos = await inBatches(paths, (path) => this.#describe(path), FOLDERS_AT_ONCE);
    return new Map(paths.map((path, index) => [path, infos[index]]));
  }

  /** Also finds each `.git`. `undefined` if there are too many folders. */
  async list(glance: Glance, leftOut: ReadonlySet<string>, signal?: AbortSignal) {
    const listing: FolderListing = { modes: [], closed: [] };
    const [known, repositories] = [new Map<string, Content>(), [] as string[]];
    const look = async (path: string) => {
      const info = glance.get(path) ?? (await this.#describe(path));
      if (!info?.isDirectory()) return [];
      const stamp = `${info.ino} ${info.ctimeMs}`;
      const earlier = this.#known.get(path);
      const isSettled = Date.now() - info.ctimeMs > SETTLED_MS;
      const content = earlier?.stamp === stamp ? earlier : await this.#read(path);
      known.set(path, isSettled ? { ...content, stamp } : content);
      return [{ path, info, ...content }];
    };
    for (let level = ['']; level.length > 0;) {
      signal?.throwIfAborted();
      if (known.size + level.length > MOST_FOLDERS) return undefined;
      const found = (await inBatches(level, look)).flat();
      for (const { path, info, hasRepository, isClosed } of found) {
        listing.modes.push([path || WORKSPACE, modeOf(info) ?? null]);
        if (isClosed) listing.closed.push(path);
        if (hasRepository) repositories.push(`${path}.git`);
      }
      level = found.flatMap(({ folders }) => folders).filter((path) => !leftOut.has(path));
    }
    this.#known = known;
    return { listing, repositories };
  }

  #describe(path: string): Promise<Stats | undefined> {
    return describe(fileAt(this.cwd, path)).catch(() => undefined);
  }

  async #read(path: string): Promise<Content> {
    const content: Content = { folders: [], hasRepository: false, isClosed: false };
    const options = { withFileTypes: true, encoding: 'buffer' } as const;
    try {
      for (const entry of await readdir(fileAt(this.cwd, path), options)) {
        const name = decodePath(entry.name);
        if (name === '.git') content.hasRepository = true;
        else if (entry.isDirectory()) content.folders.push(`${path}${name}/`);
      }
      // A folder may give its names, and still let nobody in.
      if (content.folders[0]) await describe(fileAt(this.cwd, content.folders[0]));
    } catch (error) {
      content.isClosed = codeOf(error) !== 'ENOENT';
    }
    content.folders.sort();
    return content;
  }
}

/** `unseen` are the folders that one of the two has left out. */
export function folderChanges(
  from: FolderListing,
  to: FolderListing,
  unseen: ReadonlySet<string>,
): FileChange[] {
  const [then, now] = [new Map(from.modes), new Map(to.modes)];
  const closed = new Set([...from.closed, ...to.closed]);
  const versionIn = (side: typeof then, path: string) =>
    side.has(path) ? folderVersion(side.get(path) ?? undefined) : null;
  return [...new Set([...then.keys(), ...now.keys()])]
    .map((path) => ({ path, before: versionIn(then, path), after: versionIn(now, path) }))
    .filter(({ before, after }) => !isSame(before, after))
    .filter(({ path }) => !isWithin(unseen, path) && !isWithin(closed, path.slice(0, -1)));
}
