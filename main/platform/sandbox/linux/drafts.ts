// Where commands may write in the home, they still get its skeleton. Each running command has a
// folder of its own for the new names, and those are moved to the real folder when it ends.
import { access, constants, cp, readlink, rename, rm, unlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import {
  codeOf,
  filterInBatches,
  inBatches,
  infoOf,
  isThere,
  namesIn,
  succeeds,
} from '../../files/entries';
import { tryLock, type Unlock } from '../../files/lock';
import { onDisk } from '../../git/paths';
import { listed } from '../git/round';
import type { Shelter } from '../policy';
import type { Skeleton } from './mounts';
import { isPlaceholder, nameAside } from './store';

export interface Drafts {
  folder: string;
  release: Unlock;
}

export async function takeDrafts({ store }: Shelter): Promise<Drafts> {
  for (let number = 0; ; number++) {
    const folder = join(store, `drafts-${number}`);
    const release = await tryLock(folder);
    if (release) return { folder, release };
  }
}

/** Replaces nothing of the user's. Returns what the model is told of names that lie elsewhere. */
export async function handOver(skeletons: Skeleton[]): Promise<string | undefined> {
  const drafts = skeletons.filter(({ isDraft }) => isDraft);
  const astray = (await inBatches(drafts, handOverNames)).flat();
  astray.push(...(await handOverAbandoned(drafts)));
  if (astray.length === 0) return undefined;
  return `What the command made could not take its name in the home folder, and is at ${listed(astray, 3)}.`;
}

/** What a crash has left in the folders of other commands. It may have been moved there. */
async function handOverAbandoned(drafts: Skeleton[]): Promise<string[]> {
  if (!drafts[0]) return [];
  const top = dirname(dirname(drafts[0].store));
  const astray: string[] = [];
  for (const name of (await namesIn(top)).filter((each) => /^drafts-\d+$/.test(each))) {
    const release = await tryLock(join(top, name));
    if (!release) continue;
    const moving = inBatches(drafts, async ({ folder, store: own }) => {
      const store = join(top, name, basename(own));
      const isMade = async (each: string) => {
        const info = await infoOf(store, each);
        return info && !isPlaceholder(info);
      };
      return moveNames(store, folder, await filterInBatches(await namesIn(store), isMade));
    });
    astray.push(...(await moving.finally(release)).flat());
  }
  return astray;
}

async function handOverNames({ folder, store, entries }: Skeleton): Promise<string[]> {
  // A store that is gone or cannot be read says nothing of what the command did to the links.
  if (!(await succeeds(access(onDisk(store), constants.R_OK | constants.X_OK)))) return [];
  const targetOf = (top: string, name: string) =>
    readlink(onDisk(top, name)).catch(() => undefined);
  const shown = new Set<string>();
  for (const { name, link } of entries) {
    // Nothing is mounted on a link, so it is the one entry that a command can remove or replace.
    if (!link || (await targetOf(store, name)) === link) shown.add(name);
    else if ((await targetOf(folder, name)) === link) await unlink(onDisk(folder, name));
  }
  const made = (await namesIn(store)).filter((each) => !shown.has(each));
  return moveNames(store, folder, made);
}

/** Returns where those lie that could not take their names. */
async function moveNames(store: string, folder: string, names: string[]): Promise<string[]> {
  const astray: string[] = [];
  for (const name of names) {
    const [info, isTaken] = await Promise.all([infoOf(store, name), isThere(join(folder, name))]);
    // A link that was renamed keeps its mark.
    if (!info || (isPlaceholder(info) && (isTaken || !info.isSymbolicLink()))) continue;
    const to = join(folder, isTaken ? await nameAside(folder, name) : name);
    if (!(await succeeds(moveAcross(join(store, name), to)))) astray.push(join(store, name));
    else if (isTaken) astray.push(to);
  }
  return astray;
}

async function moveAcross(from: string, to: string): Promise<void> {
  try {
    await rename(onDisk(from), onDisk(to));
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    await cp(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    await rm(from, { recursive: true });
  }
}
