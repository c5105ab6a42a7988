// Where a workspace's instructions come from.
import { realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { SessionHandle } from '../../core/session-handle';
import { msg, type Words } from '../../core/text/phrase';
import { policyFor, readFilter, secretsOf } from '../../engine/permissions/policy';
import type { Workspace } from '../../engine/workspace/workspace';
import { inBatches, realOrSame } from '../../platform/files/entries';
import { isInside, realDestination, resolvePath, slashed } from '../../platform/files/real-path';
import { findLayout, type Layout } from '../../platform/git/layout';
import { isOpenedByRule } from '../../platform/permissions/file-findings';
import { locate } from '../../platform/permissions/places';
import { maskSecrets } from '../../platform/secrets/masked-text';
import type { Instructions } from './fitting';
import { exists, filesInFolder, filesInHome, type Found } from './places';
import { InstructionReader, type Bounds } from './reader';
import { bodyOf, conditionOf, type Condition } from './rules';

const SETTING = msg`the instructions setting`;
const LONGEST_PATH = 1000;

export type Roots = Pick<Layout, 'root' | 'mainRoot'>;

/** What holds only once the agent works there: a folder's instructions, or one of its rules. */
export interface Scope {
  folder: string;
  /** The rule's file, as it is shown. */
  rule?: string;
}

interface Entry extends Found {
  bounds: Bounds;
  condition: Condition;
}

/** What was found in each folder. It may be used until a file may have changed. */
export type Findings = Map<string, Promise<Entry[]>>;

/** One reading of the files. Folders are named by their route from the top of the checkout. */
export class Sources {
  readonly #reader: InstructionReader;
  private readonly root: string;
  #standing: Promise<Instructions[]> | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly roots: Roots,
    private readonly session: SessionHandle,
    private readonly findings: Findings = new Map(),
  ) {
    const { root, mainRoot } = roots;
    this.root = root;
    const isReadable = readFilter(workspace, session);
    const { home } = workspace.engine;
    this.#reader = new InstructionReader({
      async mayRead(path) {
        // A worktree's rules name its own files, and are meant for the main checkout's too.
        const real = await realOrSame(path);
        const isInMain = isInside(mainRoot, real) && !isInside(root, real);
        return (
          (await isReadable(path)) &&
          (!isInMain || isReadable(join(root, relative(mainRoot, real))))
        );
      },
      followsImports: workspace.claudeFolder !== undefined,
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

  /** The files that the standing instructions include, each with the one that does. */
  get included(): [file: string, by: string][] {
    return this.#reader.included;
  }

  /** The rules of the standing folders that do not hold from the start. */
  async waitingRules(): Promise<{ source: string; condition: Condition }[]> {
    const entries = await Promise.all(
      this.#standingFolders.map((folder) => this.#entriesOf(folder)),
    );
    return entries
      .flat()
      .flatMap(({ path, condition }) =>
        condition.type === 'always' ? [] : { source: this.#show(path), condition },
      );
  }

  /** Without what the standing ones already include. */
  async inScope({ folder, rule }: Scope): Promise<{ all: Instructions[]; globs?: string[] }> {
    const entries = await this.#entriesOf(resolve(this.root, folder));
    if (entries.length === 0) return { all: [] };
    await this.standing();
    const reader = this.#reader.fork();
    if (rule === undefined) return { all: await this.#unconditional(entries, reader) };
    const entry = entries.find(({ path }) => this.#show(path) === rule);
    if (entry?.condition.type !== 'paths') return { all: [] };
    const found = await this.#file(entry, reader);
    return { all: found.text.trim() ? [found] : [], globs: entry.condition.globs };
  }

  /** Those of these paths that `standing` does not cover, each folder before what is beneath it. */
  async scopesOf(paths: Iterable<string>): Promise<Scope[]> {
    const { root, workspace } = this;
    const scopes = new Map<string, Scope>();
    const add = (scope: Scope) => scopes.set(JSON.stringify(scope), scope);
    for (const path of paths) {
      if (path.length > LONGEST_PATH || /^[\\/]{2}/.test(path)) continue;
      const written = resolvePath(workspace.cwd, path);
      const [real, found] = await Promise.all([
        realDestination(written).catch(() => written),
        stat(written).catch(() => undefined),
      ]);
      for (const each of new Set([written, real])) {
        for (const above of foldersDown(root, found?.isFile() ? dirname(each) : each)) {
          if (isForeign(root, above)) break;
          const [folder, route] = [slashed(relative(root, above)), slashed(relative(above, each))];
          const entries = await this.#entriesOf(above);
          if (entries.length > 0 && !isInside(above, workspace.cwd)) add({ folder });
          for (const { path: file, condition } of entries) {
            if (condition.type === 'paths' && condition.matches(route))
              add({ folder, rule: this.#show(file) });
          }
        }
      }
    }
    return [...scopes.values()];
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
    const isAllowed = async (real: string) =>
      isOpenedByRule(
        await locate(real, { workspace: cwd, readable: [] }),
        await policyFor(workspace, this.session),
      );
    return {
      folders: [own, ...linked],
      admits: async (real) =>
        isInside(root, real) ? (await isTracked(real)) && isTracked(own) : isAllowed(real),
      name: msg`the project`,
    };
  }

  get #standingFolders(): string[] {
    return foldersDown(this.root, this.workspace.cwd);
  }

  #inMain(path: string): string {
    return join(this.roots.mainRoot, relative(this.root, path));
  }

  #entriesOf(folder: string): Promise<Entry[]> {
    const entries = this.findings.get(folder) ?? this.#find(folder);
    this.findings.set(folder, entries);
    return entries;
  }

  /** The user's own files count as the first of the top folder's. */
  async #find(folder: string): Promise<Entry[]> {
    const { configuration, engine, claudeFolder } = this.workspace;
    if (configuration.settings.instructionFiles === false) return [];
    const readsOthers = claudeFolder !== undefined;
    const [own, found] = await Promise.all([
      folder === this.root ? filesInHome(engine.home, readsOthers, this.problems) : [],
      filesInFolder(folder, this.#inMain(folder), readsOthers, this.problems),
    ]);
    const entries = await inBatches(own, async (each) => {
      const bounds = await boundsAround(each.path);
      const isOthers = !isInside(engine.home.root, each.path);
      if (isOthers) bounds.folders.push(await realOrSame(engine.home.userFolder));
      return this.#entry(each, bounds);
    });
    // Opened in the user's home, `.claude` is their own.
    const others = found.filter(({ path }) => !own.some((each) => each.path === path));
    if (others.length === 0) return entries.flat();
    const here = await this.#boundsFrom(folder);
    const inMain = { ...here, folders: [...here.folders, this.#inMain(here.folders[0] ?? folder)] };
    const more = await inBatches(others, (each) =>
      this.#entry(each, isInside(folder, each.path) ? here : inMain),
    );
    return [...entries, ...more].flat();
  }

  async #entry(found: Found, bounds: Bounds): Promise<Entry[]> {
    if (!found.ruleOf) return [{ ...found, bounds, condition: { type: 'always' } }];
    const text = await this.#reader.peek(found.path, bounds);
    return text ? [{ ...found, bounds, condition: await conditionOf(text, found.ruleOf) }] : [];
  }

  async #readStanding(): Promise<Instructions[]> {
    const all: Instructions[] = [];
    for (const folder of this.#standingFolders)
      all.push(...(await this.#unconditional(await this.#entriesOf(folder), this.#reader)));
    return [...all, ...(await this.#configured())].filter(({ text }) => text.trim());
  }

  async #unconditional(entries: Entry[], reader: InstructionReader): Promise<Instructions[]> {
    const all: Instructions[] = [];
    for (const entry of entries) {
      const { condition, path } = entry;
      if (condition.type === 'always') all.push(await this.#file(entry, reader));
      if (condition.type === 'described')
        all.push({
          source: this.#show(path),
          text: `Read this file if it fits the task: ${condition.description}`,
        });
    }
    return all.filter(({ text }) => text.trim());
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
        files.push(await this.#file({ path, bounds }, this.#reader));
      }
    }
    return [...files, { source: SETTING, text: texts.join('\n') }];
  }

  async #file(
    { path, bounds, ruleOf }: Found & { bounds: Bounds },
    reader: InstructionReader,
  ): Promise<Instructions> {
    return {
      source: this.#show(path),
      text: await reader.file(path, bounds, [], ruleOf && bodyOf),
    };
  }

  #show(path: string): string {
    return shownPath(path, this.root, this.workspace);
  }
}

export function shownPath(path: string, root: string, { cwd, engine }: Workspace): string {
  const { userFolder } = engine.home;
  if (isInside(root, path)) return slashed(relative(cwd, path)) || '.';
  return slashed(isInside(userFolder, path) ? `~/${relative(userFolder, path)}` : path);
}

export async function rootsOf({ cwd }: Workspace): Promise<Roots> {
  return (await findLayout(cwd)) ?? { root: cwd, mainRoot: cwd };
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
