import { readFile, realpath, stat, utimes } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { parseObject } from '../../core/json';
import { CoppiceError } from '../../core/text/phrase';
import { projectIdOf, type Environment, type Home } from '../../platform/config/home';
import { ignoreMissing, namesIn } from '../../platform/files/entries';
import { writeJson } from '../../platform/files/json-file';
import { resolvePath } from '../../platform/files/real-path';
import { Git } from '../../platform/git/git';
import { findRepository } from '../../platform/git/repository';
import type { Project } from './contract';
import { projectRootOf } from './worktree-belonging';

/** `project.json`. Each project has its own, so that processes never write over each other's. */
interface Listing {
  version: 1;
  folder: string;
  addedAt: number;
  listed: boolean;
}

/** The real path of a folder that the user named. */
export async function existingFolder(path: string): Promise<string> {
  const folder = await realpath(resolvePath(homedir(), path)).catch(ignoreMissing);
  if (!folder) throw CoppiceError.usage`The folder ${path} does not exist.`;
  if (!(await stat(folder)).isDirectory())
    throw CoppiceError.usage`${path} is a file. Choose the project's folder.`;
  return folder;
}

/** The projects that the window lists. */
export class Projects {
  readonly #lastSeenAt = new Map<string, string>();

  constructor(
    private readonly home: Home,
    private readonly environment: Environment,
  ) {}

  /** A repository, its subfolders and its worktrees are one project. */
  async identify(path: string): Promise<Project> {
    const folder = await existingFolder(path);
    const repository = await findRepository(new Git(folder, this.environment));
    const id = projectIdOf(repository ? await projectRootOf(this.home, repository) : folder);
    this.#lastSeenAt.set(id, folder);
    return projectAt(id, folder);
  }

  /** For a session whose log no longer says where it ran. */
  async folderOf(id: string): Promise<string> {
    const folder = this.#lastSeenAt.get(id) ?? (await this.#read(id))?.folder;
    if (folder) return folder;
    throw CoppiceError.notFound`That session has lost its folder. Resume it from there.`;
  }

  ids(): Promise<string[]> {
    return namesIn(this.home.projectsFolder);
  }

  /** In the order in which they were added. */
  async list(): Promise<Project[]> {
    const read = async (id: string) => ({ id, ...(await this.#read(id)) });
    return (await Promise.all((await this.ids()).map(read)))
      .sort((a, b) => (a.addedAt ?? 0) - (b.addedAt ?? 0))
      .flatMap(({ id, folder, listed }) => (listed && folder ? [projectAt(id, folder)] : []));
  }

  async listed(id: string): Promise<Project | undefined> {
    const listing = await this.#read(id);
    return listing?.listed ? projectAt(id, listing.folder) : undefined;
  }

  async add({ id, folder }: Project): Promise<void> {
    const before = await this.#read(id);
    const listing: Listing = { version: 1, addedAt: Date.now(), ...before, folder, listed: true };
    await writeJson(this.#file(id), listing);
    // A window in another process watches only the folder above.
    await utimes(this.home.projectFolder(id), new Date(), new Date());
  }

  async remove(id: string): Promise<void> {
    const before = await this.#read(id);
    if (before) await writeJson(this.#file(id), { ...before, listed: false });
  }

  async #read(id: string): Promise<Listing | undefined> {
    const listing = parseObject(
      (await readFile(this.#file(id), 'utf8').catch(ignoreMissing)) ?? '',
    );
    return typeof listing?.folder === 'string' ? (listing as unknown as Listing) : undefined;
  }

  #file(id: string): string {
    return join(this.home.projectFolder(id), 'project.json');
  }
}

function projectAt(id: string, folder: string): Project {
  return { id, name: basename(folder) || folder, folder };
}
