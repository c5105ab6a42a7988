// Where a workspace's instructions come from.
import { realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { SessionHandle } from '../../core/session-handle';
import { msg, type Words } from '../../core/text/phrase';
import { readFilter, secretsOf } from '../../engine/permissions/policy';
import type { Workspace } from '../../engine/workspace/workspace';
import { realOrSame } from '../../platform/files/entries';
import { isInside, realDestination, resolvePath, slashed } from '../../platform/files/real-path';
import { findLayout } from '../../platform/git/layout';
import { maskSecrets } from '../../platform/secrets/masked-text';
import type { Instructions } from './fitting';
import { exists, instructionFileIn, InstructionReader, type Bounds } from './reader';

const SETTING = msg`the instructions setting`;
const LONGEST_PATH = 1000;

/** One reading of the files. Folders are named by their route from the top of the checkout. */
export class Sources {
  readonly #reader: InstructionReader;
  #standing: Promise<Instructions[]> | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly root: string,
    session: SessionHandle,
  ) {
    const { home } = workspace.engine;
    this.#reader = new InstructionReader({
      mayRead: readFilter(workspace, session),
      async masked(text, ...paths) {
        const format = (await secretsOf(workspace)).formatOf(...paths);
        return format ? maskSecrets(format, text) : text;
      },
      show: (path) => this.#show(path),
      expand: (path) => home.expand(path),
    });
  }

  get problems(): Words[] {
    return this.#reader.problems;
  }

  /** The instructions that hold from the start, weakest first. */
  standing(): Promise<Instructions[]> {
    return (this.#standing ??= this.#readStanding());
  }

  /** Without what the standing ones already include. */
  async inDeeperFolder(route: string): Promise<Instructions | undefined> {
    const path = await this.#fileIn(resolve(this.root, route));
    if (!path) return undefined;
    await this.standing();
    const bounds = await this.#boundsFrom(dirname(path));
    const found = await this.#file(path, bounds, this.#reader.fork());
    return found.text.trim() ? found : undefined;
  }

  /** The folders above these paths that `standing` does not cover, each before those beneath it. */
  async foldersAbove(paths: Iterable<string>): Promise<string[]> {
    const { cwd } = this.workspace;
    const folders = new Set<string>();
    for (const path of paths) {
      if (path.length > LONGEST_PATH || /^[\\/]{2}/.test(path)) continue;
      const written = resolvePath(cwd, path);
      const [real, found] = await Promise.all([
        realDestination(written).catch(() => written),
        stat(written).catch(() => undefined),
      ]);
      const deepest = [...new Set([written, real])].map((each) =>
        found?.isFile() ? dirname(each) : each,
      );
      for (const folder of deepest.flatMap((each) => foldersDown(this.root, each))) {
        if (isInside(folder, cwd) || isForeign(this.root, folder)) continue;
        folders.add(slashed(relative(this.root, folder)));
      }
    }
    return [...folders];
  }

  /**
   * For a file in this folder. Any `.git` above makes its folder the root, so an untrusted project
   * reaches beyond its own only for what a repository tracks together with it.
   */
  async #boundsFrom(folder: string): Promise<Bounds> {
    const { root, workspace } = this;
    const { cwd, configuration, git } = workspace;
    const isTrusted = ['trusted', 'vouched'].includes(configuration.trust.state);
    const own = isTrusted ? root : isInside(cwd, folder) || !isInside(root, folder) ? cwd : folder;
    const linked = await Promise.all(
      workspace.readable.map((path) => realpath(path).catch(() => own)),
    );
    const isTracked = async (path: string) => {
      const args = ['ls-files', '-z', '--', slashed(relative(root, path))];
      const tracked = git.at(root).fields(args);
      return (await tracked.catch(() => [])).length > 0;
    };
    return {
      folders: [own, ...linked],
      admits: async (real) => isInside(root, real) && (await isTracked(real)) && isTracked(own),
      name: msg`the project`,
    };
  }

  async #fileIn(folder: string): Promise<string | undefined> {
    const isOff = this.workspace.configuration.settings.instructionFiles === false;
    return isOff ? undefined : instructionFileIn(folder);
  }

  async #readStanding(): Promise<Instructions[]> {
    const own = await this.#fileIn(this.workspace.engine.home.root);
    const all = own ? [await this.#file(own, await boundsAround(own))] : [];
    for (const folder of foldersDown(this.root, this.workspace.cwd)) {
      const path = await this.#fileIn(folder);
      if (path) all.push(await this.#file(path, await this.#boundsFrom(folder)));
    }
    return [...all, ...(await this.#configured())].filter(({ text }) => text.trim());
  }

  async #configured(): Promise<Instructions[]> {
    const { configuration, engine, projectId } = this.workspace;
    const { home } = engine;
    const [files, texts] = [[] as Instructions[], [] as string[]];
    for (const { file, settings } of configuration.layers) {
      const isUsers = [home.settingsFile, home.projectSettingsFile(projectId)].includes(file);
      for (const entry of [settings.instructions ?? []].flat()) {
        const path = resolve(this.root, home.expand(entry));
        if (!(await namesFile(entry, path))) {
          const bounds = await this.#boundsFrom(this.root);
          texts.push(await this.#reader.text(entry, [this.root], bounds));
          continue;
        }
        // What lies in the project may be anyone's link, whoever has named it.
        const isOwn = isUsers && isAbsolute(home.expand(entry)) && !isInside(this.root, path);
        const bounds = isOwn ? await boundsAround(path) : await this.#boundsFrom(dirname(path));
        files.push(await this.#file(path, bounds));
      }
    }
    return [...files, { source: SETTING, text: texts.join('\n') }];
  }

  async #file(path: string, bounds: Bounds, reader = this.#reader): Promise<Instructions> {
    return { source: this.#show(path), text: await reader.file(path, bounds) };
  }

  #show(path: string): string {
    const { cwd, engine } = this.workspace;
    const { userFolder } = engine.home;
    if (isInside(this.root, path)) return slashed(relative(cwd, path)) || '.';
    return slashed(isInside(userFolder, path) ? `~/${relative(userFolder, path)}` : path);
  }
}

export async function rootOf({ cwd }: Workspace): Promise<string> {
  return (await findLayout(cwd))?.root ?? cwd;
}

/** A file of the user's own may be a link into their dotfiles. */
async function boundsAround(path: string): Promise<Bounds> {
  const folders = [await realOrSame(dirname(path)), dirname(await realOrSame(path))];
  return { folders, name: msg`the folder of the file that includes it` };
}

/** A missing file is still told from a sentence, so that it can be reported. */
async function namesFile(entry: string, path: string): Promise<boolean> {
  if (entry.length > LONGEST_PATH || !/^.+\.(md|mdc|markdown|txt)$/i.test(entry)) return false;
  return !/\s/.test(entry) || exists(path);
}

/** From `root` down to `path`, both included. Empty if `path` is not beneath it. */
function foldersDown(root: string, path: string): string[] {
  if (!isInside(root, path)) return [];
  return relative(root, path) === '' ? [root] : [...foldersDown(root, dirname(path)), path];
}

/** What a dependency's authors tell their own agents is not the user's word. */
function isForeign(root: string, path: string): boolean {
  const names = relative(root, path).split(sep);
  return names.some((name) => /^(\.git|node_modules|site-packages)$/i.test(name));
}
