// A session that is not saved can be undone only while it lasts, so its checkpoints go into a store
// of their own, which is deleted with it.
import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Home } from '../../platform/config/home';
import { namesIn } from '../../platform/files/entries';
import { tryLock, type Unlock } from '../../platform/files/lock';
import { storeFolder } from './store';

/** An engine has a file in `unsaved/`, whose lock it holds for as long as it needs its stores. */
export class UnsavedStores {
  readonly #id = randomUUID();
  readonly #claims: string;
  readonly #clearing: Promise<void>;
  #claim: Promise<Unlock | undefined> | undefined;

  /** Begins to delete what killed processes have left. */
  constructor(private readonly home: Home) {
    this.#claims = join(home.root, 'unsaved');
    // The next start tries again.
    this.#clearing = this.#clearAbandoned().catch(() => undefined);
  }

  /** Must come before any of the stores is written to. */
  async claim(): Promise<void> {
    const take = async () => {
      await mkdir(this.#claims, { recursive: true, mode: 0o700 });
      const unlock = await tryLock(join(this.#claims, this.#id));
      await writeFile(join(this.#claims, this.#id), '');
      return unlock;
    };
    await (this.#claim ??= take());
  }

  /** Inside the project's own store, which the sandbox hides. */
  folderFor(projectId: string, id: string = this.#id): string {
    return join(storeFolder(this.home, projectId), `unsaved-${id}`);
  }

  async close(): Promise<void> {
    await this.#clearing;
    const unlock = await this.#claim;
    if (unlock) await this.#delete(this.#id).finally(unlock);
  }

  async #clearAbandoned(): Promise<void> {
    const names = await namesIn(this.#claims);
    for (const id of names.filter((name) => /^[\da-f-]{36}$/.test(name))) {
      const unlock = await tryLock(join(this.#claims, id));
      if (unlock) await this.#delete(id).finally(unlock);
    }
  }

  async #delete(id: string): Promise<void> {
    for (const project of await readdir(this.home.projectsFolder, { withFileTypes: true })) {
      if (project.isFile()) continue;
      await rm(this.folderFor(project.name, id), { recursive: true, force: true, maxRetries: 3 });
    }
    // macOS keeps the lock in a file beside it.
    for (const name of [id, `${id}.lock`]) await rm(join(this.#claims, name), { force: true });
  }
}
