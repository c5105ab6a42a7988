// The user's git runs the hooks in `core.hooksPath` unconfined, so commands cannot change them.
// But husky writes its part of them anew at each `npm install`, and gets a copy to do that in.
import { cp, readFile, realpath, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { realOrSame } from '../../files/entries';
import { isInside } from '../../files/real-path';
import type { Layout } from '../../git/layout';
import type { StandIn as Mount } from '../policy';
import type { Lease } from './lease';
import { shortHash } from './notes';
import { Sightings } from './sightings';

export class HookFolders {
  readonly #sightings = new Sightings();
  readonly #copies = new Set<string>();

  /** To be called before the command enters `lease`. Without one, all are only read-only. */
  async guards(named: string[], { root, commonFolder }: Layout, workspace: string, lease?: Lease) {
    const readOnly: string[] = [];
    const standIns: Mount[] = [];
    this.#sightings.begin();
    // `hooks` may be a link into the checkout.
    const places = [join(commonFolder, 'hooks'), ...named.map((each) => resolve(root, each))];
    for (const given of places) {
      const { folder, generated } = await this.#sightings.of(given, [given], () => examine(given));
      if (isInside(folder, workspace) || (lease && isInside(commonFolder, folder))) continue;
      const path = generated && isInside(workspace, generated) ? generated : undefined;
      if (path && lease && (await this.#copy(path, lease)))
        standIns.push({ path, from: copyOf(path, lease), writable: true });
      if (standIns.every((each) => each.path !== folder)) readOnly.push(folder);
    }
    return { readOnly, standIns };
  }

  /** Returns whether there is a copy. A copy that a command is using stays as it is. */
  async #copy(path: string, lease: Lease): Promise<boolean> {
    const copy = copyOf(path, lease);
    const make = async () => {
      this.#copies.delete(copy);
      await rm(copy, { recursive: true, force: true });
      await cp(path, copy, { recursive: true, verbatimSymlinks: true });
      this.#copies.add(copy);
    };
    await this.#sightings.of(copy, [path], () => lease.ifIdle(make)).catch(() => undefined);
    if (!this.#copies.has(copy)) await lease.ifIdle(make).catch(() => undefined);
    return this.#copies.has(copy);
  }
}

function copyOf(path: string, lease: Lease): string {
  return join(lease.folder, `hooks-${shortHash(path)}`);
}

/** A folder that a tool generates has git ignore all of it. Older husky has one inside the other. */
async function examine(given: string) {
  const folder = await realOrSame(given);
  for (const each of [folder, join(folder, '_')]) {
    const ignored = await readFile(join(each, '.gitignore'), 'utf8').catch(() => '');
    if (ignored.trim() === '*' && (await realpath(each)) === each)
      return { folder, generated: each };
  }
  return { folder };
}
