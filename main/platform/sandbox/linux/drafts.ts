// Where commands may write in the home, they still get its skeleton. Each running command has a
// folder of its own for the new names, and those are moved to the real folder when it ends.
import { cp, readlink, rename, rm, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, inBatches, infoOf, isThere, namesIn, succeeds } from '../../files/entries';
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

/** What a crash has left in the folder goes home after the next command that gets it. */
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
  if (astray.length === 0) return undefined;
  return `What the command made could not take its name in the home folder, and is at ${listed(astray, 3)}.`;
}

async function handOverNames({ folder, store, entries }: Skeleton): Promise<string[]> {
  const targetOf = (top: string, name: string) =>
    readlink(onDisk(top, name)).catch(() => undefined);
  const shown = new Set<string>();
  for (const { name, link } of entries) {
    // Nothing is mounted on a link, so it is the one entry that a command can remove or replace.
    if (!link || (await targetOf(store, name)) === link) shown.add(name);
    else if ((await targetOf(folder, name)) === link) await unlink(onDisk(folder, name));
  }
  const astray: string[] = [];
  for (const name of (await namesIn(store)).filter((each) => !shown.has(each))) {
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
