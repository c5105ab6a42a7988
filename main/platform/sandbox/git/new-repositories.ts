// A repository that a command makes has no stand-in yet, so its settings and hooks are real ones,
// which the user's git would run. They are set apart for the sandbox when the command ends.
import { randomBytes } from 'node:crypto';
import { mkdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { areAlike } from '../../../core/json';
import { messageOf } from '../../../core/text/phrase';
import {
  copyOver,
  digestOf,
  filterInBatches,
  ignoreMissing,
  inBatches,
  infoOf,
  isThere,
  namesIn,
} from '../../files/entries';
import { withLock } from '../../files/lock';
import { isInside, realDestination } from '../../files/real-path';
import { readPointer } from '../../git/layout';
import { nestedRepositories, type PolicySource } from '../policy';
import { changeNotes, notesFileOf, shortHash } from './notes';
import { standInsOf } from './repository';
import { listed } from './round';
import { fileOf, isAddress, readSettings, valuesOf, type Setting } from './settings';

/** In the git folder, so that it goes when that does. git pays no heed to it. */
const APART = 'coppice-apart';
/** Quoted as for a shell, where it needs that. */
const CHECKOUT_IN_TRACE = /^worktree '?(.+?)'?$/gm;
const MADE_IN_TRACE = /^cmd_name (?:init|clone)\b/m;
/** A file's time comes from a coarser clock. */
const CLOCK_SLACK_MS = 20;
const HARMLESS = new RegExp(
  `^(?:${[
    'core\\.(?:repositoryformatversion|filemode|bare|logallrefupdates|symlinks|ignorecase)',
    'core\\.(?:precomposeunicode|sparsecheckout(?:cone)?)|index\\.sparse|extensions\\.\\w+',
    'remote\\..+\\.(?:fetch|tagopt|promisor|partialclonefilter)|submodule\\.(?:.+\\.)?active',
    'branch\\..+\\.(?:merge|rebase|description)|lfs\\.repositoryformatversion',
  ].join('|')})$`,
);
const ADDRESS = /^(?:(?:remote|submodule)\..+\.url|branch\..+\.(?:push)?remote)$/;

/** Finds the repositories that one command makes, and sets apart what they would run. */
export class NewRepositories {
  readonly #since = Date.now() - CLOCK_SLACK_MS;
  readonly #trace: string;
  readonly #index: string;

  constructor(
    private readonly source: PolicySource,
    temporary: string,
  ) {
    this.#trace = join(temporary, `.git-trace-${randomBytes(6).toString('hex')}`);
    this.#index = join(source.home.root, 'sandbox', `${shortHash(source.root)}.gitconfig`);
  }

  /** git says where it has worked, however deep that is. */
  get variables() {
    return { GIT_TRACE2: this.#trace, GIT_TRACE2_BRIEF: '1' };
  }

  /** Gives commands what was set apart earlier. */
  get setting(): string {
    return `include.path=${this.#index}`;
  }

  /**
   * Returns what the model should be told. The user may well make a repository while a job runs, so
   * only those count then that its own git has been in.
   */
  async setApart(isJob: boolean): Promise<string[]> {
    const { root, cwd } = this.source;
    const hasTrace = (await infoOf(this.#trace))?.isFile();
    const trace = hasTrace ? await readFile(this.#trace, 'utf8').catch(() => '') : '';
    if (hasTrace) await rm(this.#trace, { force: true });
    const traced = MADE_IN_TRACE.test(trace) ? [...trace.matchAll(CHECKOUT_IN_TRACE)] : [];
    const checkouts = [
      ...traced.map(([, path = '']) => path.replace(/'\\(.)'?/g, '$1')),
      ...(isJob ? [] : [root, cwd]),
    ];
    const all = [
      ...checkouts.map((checkout) => join(checkout, '.git')),
      ...(isJob ? [] : await nestedRepositories([cwd])),
    ];
    const found = await inBatches([...new Set(all)], (dotGit) =>
      this.#newAt(dotGit).catch(() => []),
    );
    const said: string[] = [];
    for (const folder of new Set(found.flat())) {
      const apart = await this.#setApartIn(folder).catch((error: unknown) => {
        said.push(`The user's git may run what is set in ${folder}: ${messageOf(error)}`);
        return [];
      });
      if (apart.length > 0)
        said.push(
          `In the new repository ${relative(root, folder)}, ${listed(apart)} hold for this ` +
            "workspace's sandboxed commands only. If the user's own git needs them, set them " +
            'outside the sandbox.',
        );
    }
    return said;
  }

  /** The git folders there that were made since the command began, with those of submodules. */
  async #newAt(dotGit: string): Promise<string[]> {
    const isNew = async (path: string) =>
      ((await stat(path).catch(() => undefined))?.birthtimeMs ?? 0) >= this.#since;
    if (!(await isNew(dotGit))) return [];
    const named = /^gitdir: (.+)/.exec(await readPointer(dotGit))?.[1] ?? '.git';
    const folder = await realDestination(resolve(dirname(dotGit), named));
    const isOwn = isInside(await realpath(this.source.root), folder) && (await isNew(folder));
    // What a command adds to the repository that has a stand-in has come through that.
    const top = /^.*?\/\.git(?=\/)/.exec(folder)?.[0];
    return isOwn && (!top || (await isNew(top))) ? gitFoldersIn(folder) : [];
  }

  /** Returns the names of the settings and hooks. */
  async #setApartIn(folder: string): Promise<string[]> {
    const { git } = this.source;
    const [apart, hooks] = [join(folder, APART), join(folder, 'hooks')];
    const isLinked = /\/worktrees\/[^/]+$/.test(folder);
    // It would lead git to the settings and hooks of another folder.
    if (!isLinked) await rm(join(folder, 'commondir'), { force: true });
    let template: Promise<Template> | undefined;
    const usual = () => (template ??= this.#template());

    const isFit = async (setting: Setting) =>
      (await this.#isHarmless(setting, folder)) ||
      (await usual()).settings.some((each) => areAlike(each, setting));
    const settings: Setting[] = [];
    const left = new Map<string, Setting[]>();
    for (const file of ['config', 'config.worktree'].map((name) => join(folder, name))) {
      const all = (await isThere(file)) ? await readSettings(git, file).catch(() => []) : [];
      const rest = await filterInBatches(all, isFit);
      settings.push(...all.filter((setting) => !rest.includes(setting)));
      if (rest.length < all.length) left.set(file, rest);
    }
    const names = (await namesIn(hooks)).filter((name) => !name.endsWith('.sample'));
    const isUsual = async (name: string) =>
      (await usual()).hooks.get(name) === (await digestOf(join(hooks, name)));
    const isLink = (await infoOf(hooks))?.isSymbolicLink() === true;
    const hasOwnHooks = isLink || (await inBatches(names, isUsual)).includes(false);
    if (settings.length === 0 && !hasOwnHooks) return [];

    await rm(apart, { recursive: true, force: true });
    await mkdir(apart);
    await writeFile(join(apart, 'config'), fileOf(settings)?.bytes ?? '');
    for (const [file, rest] of left) {
      await writeFile(join(apart, 'draft'), fileOf(rest)?.bytes ?? '');
      await rename(join(apart, 'draft'), file);
    }
    // Beside its old place, since a hook may be a relative link.
    const ownHooks = `${apart}-hooks`;
    if (hasOwnHooks) {
      await rm(ownHooks, { recursive: true, force: true });
      await rename(hooks, ownHooks);
      await mkdir(hooks);
      for (const name of names)
        if ((await usual()).hooks.get(name) === (await digestOf(join(ownHooks, name))))
          await copyOver(join(ownHooks, name), join(hooks, name));
    }
    await this.#keep(folder, settings, hasOwnHooks ? ownHooks : undefined);
    const hookNames = hasOwnHooks ? ['the hooks'] : [];
    return [...new Set(settings.map(([key]) => key)), ...hookNames];
  }

  /** The workspace's own repository has a stand-in from now on, which takes them from its notes. */
  async #keep(folder: string, settings: Setting[], hooks: string | undefined): Promise<void> {
    const { git, root, home } = this.source;
    const file = join(folder, APART, 'config');
    if (process.platform !== 'linux' || folder !== join(await realpath(root), '.git')) {
      if (hooks && valuesOf(settings, 'core.hookspath').length === 0)
        await git.run(['config', '--file', file, 'core.hooksPath', hooks]);
      const key = `includeIf.gitdir:${folder.replace(/[\\*?[]/g, '\\$&')}.path`;
      await mkdir(dirname(this.#index), { recursive: true });
      await withLock(this.#index, () => git.run(['config', '--file', this.#index, key, file]));
      return;
    }
    const real = await readSettings(git, join(folder, 'config'));
    const files = await inBatches(hooks ? await namesIn(hooks) : [], async (name) => {
      const path = join(hooks ?? '', name);
      const info = await stat(path).catch(ignoreMissing);
      if (!info?.isFile() || name.endsWith('.sample')) return [];
      const kept = { base64: await readFile(path, 'base64'), mode: info.mode, over: '' };
      return [[`hooks/${name}`, kept] as const];
    });
    const place = { gitFolder: folder, commonFolder: folder };
    await changeNotes(await notesFileOf(place, join(standInsOf(home), 'notes')), (notes) => {
      Object.assign(notes.files, Object.fromEntries(files.flat()));
      for (const [key] of settings)
        notes.settings[`config ${key}`] = {
          values: valuesOf(settings, key),
          over: valuesOf(real, key),
        };
    });
    for (const path of [dirname(file), hooks ?? []].flat()) await rm(path, { recursive: true });
  }

  async #isHarmless([key, value]: Setting, folder: string): Promise<boolean> {
    if (key !== 'core.worktree')
      return HARMLESS.test(key) || (ADDRESS.test(key) && isAddress(value));
    const root = await realpath(this.source.root);
    return isInside(root, await realDestination(resolve(folder, value)));
  }

  /** What `git init` gives this user, who may have a template. */
  async #template(): Promise<Template> {
    const { git } = this.source;
    const draft = `${this.#index}.${randomBytes(6).toString('hex')}`;
    try {
      await git.run(['init', '--quiet', '--bare', draft]);
      const hooks = await inBatches(
        await namesIn(join(draft, 'hooks')),
        async (name) => [name, await digestOf(join(draft, 'hooks', name))] as const,
      );
      return { settings: await readSettings(git, join(draft, 'config')), hooks: new Map(hooks) };
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }
}

interface Template {
  settings: Setting[];
  /** Their digests, by name. */
  hooks: Map<string, string>;
}

/** A git folder, and those of its submodules and worktrees. A submodule's name may hold slashes. */
async function gitFoldersIn(folder: string): Promise<string[]> {
  if (!(await infoOf(folder))?.isDirectory()) return [];
  const isOne = await isThere(join(folder, 'HEAD'));
  const inner = isOne ? ['modules', 'worktrees'] : await namesIn(folder);
  const found = await inBatches(inner, (name) => gitFoldersIn(join(folder, name)));
  return [...(isOne ? [folder] : []), ...found.flat()];
}
