// Set-up and the check run where people and agents work, and no system says who wrote a file.
// So a file is a script's only if the script also writes it in a checkout that nobody else knows.
import { join, posix } from 'node:path';
import { Emitter } from '../../core/emitter';
import { distinct, msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import { DEPENDENCIES } from '../../engine/checkpoints/rebuilt';
import type { Checkout, Installed, Worktree } from '../../engine/workspace/worktree-records';
import { foldersAbove, isThere } from '../../platform/files/entries';
import { waitForLock } from '../../platform/files/lock';
import { idOf } from '../../platform/git/history';
import { readTree } from './checkout';
import { Installer } from './installer';
import { prepareFiles } from './prepare';
import type { ProjectWorktrees } from './project-worktrees';
import { dropCopies, putWorkBack } from './safekeeping';
import { ScriptOutputs, writtenIn, type Written } from './script-outputs';
import { runScript, type ScriptOptions, type ScriptResult } from './scripts';
import { currentCommit, INSTALLED_FOLDER } from './work';
import { scratchOf } from './worktrees';

type Script = NonNullable<Worktree['unclaimed']>['script'];

interface Preparing {
  /** What has been installed there before. */
  known?: Installed[];
  onCopied?: (made: string[]) => Promise<void>;
  /** Asked once the files are in place. Without it, they are. */
  needsInstalls?: () => Promise<boolean>;
}

export class OwnScripts {
  /** Something is about to commit the worktree of that name or put it away, and waits for its check. */
  readonly wanted = new Emitter<string>();

  readonly installer: Installer;

  constructor(private readonly project: ProjectWorktrees) {
    this.installer = new Installer(project);
  }

  /** Runs `work` while no script of Coppice's runs in that worktree, in any process. */
  async alone<Result>(name: string, signal: AbortSignal, work: () => Promise<Result>) {
    const unlock = await waitForLock(this.project.store.records.fileOf(name), signal);
    return work().finally(unlock);
  }

  /** Copies, links and runs `worktree.setup`, or else the installs. Never rejects but for a stop. */
  async prepare(
    checkout: Checkout,
    options: ScriptOptions,
    { known = [], onCopied, needsInstalls }: Preparing = {},
  ): Promise<{ warnings: Words[]; problem?: Words; installs: Installed[] }> {
    const { project } = this;
    const { path, subfolder } = checkout;
    let warnings: Words[] = [];
    try {
      const settings = await project.settings(subfolder);
      const { setup, link = [], copy = [] } = settings;
      const links = link.map((folder) => posix.join(subfolder, folder));
      const made = [...links];
      const main = project.store.git;
      warnings = await prepareFiles({ main, path, links, copy, made, signal: options.signal });
      if (!(await isThere(join(path, subfolder))))
        throw new PhrasedError(msg`Its branch has no folder ${subfolder}.`);
      await onCopied?.(made);
      if (!setup) {
        if ((await needsInstalls?.()) === false) return { warnings, installs: [] };
        return { warnings, installs: await this.installer.run(checkout, known, settings, options) };
      }
      const workspace = await project.workspaceOf(checkout);
      const result = await runScript(workspace, setup, { ...options, isBare: true });
      if (result.passed) return { warnings, installs: [] };
      const problem = msg`worktree.setup (${setup}) failed:\n${result.output.slice(-2000)}`;
      return { warnings, installs: [], problem };
    } catch (error) {
      options.signal.throwIfAborted();
      return { warnings, installs: [], problem: wordsOf(error) };
    }
  }

  /** The caller is `alone`. */
  async setUp(target: Worktree, options: ScriptOptions): Promise<Worktree> {
    const { store } = this.project;
    let worktree = target;
    if (target.state === 'failed') {
      await dropCopies(target);
      worktree = await store.update(target, { state: 'preparing', problem: undefined });
    }
    this.project.changed.emit();
    worktree = await this.#begin(worktree, 'setup', options.signal);
    const onCopied = async (made: string[]) => {
      const places = new Set(made);
      const holders = new Set(made.flatMap(foldersAbove).map((each) => `${each}/`));
      const isCopied = ({ code, path }: Written) =>
        /^[?!]/.test(code) &&
        (holders.has(path) || [path, ...foldersAbove(path)].some((each) => places.has(each)));
      const copied = (await this.#unclaimed(worktree)).filter(isCopied);
      if (copied.length > 0) worktree = await store.update(worktree, claiming(worktree, copied));
    };
    const preparing = { known: worktree.installs, onCopied };
    const { warnings, problem, installs } = await this.prepare(worktree, options, preparing);
    warnings.push(...(await putWorkBack(worktree)));
    worktree = await this.#claim(worktree, options);
    worktree = await store.update(worktree, {
      warnings: distinct([...(target.state === 'preparing' ? target.warnings : []), ...warnings]),
      installs: installs.length > 0 ? installs : undefined,
      problem,
      state: problem ? 'failed' : 'ready',
    });
    await dropCopies(worktree);
    return worktree;
  }

  /** A check that fails while the installs are behind the lockfiles gets them, and another try. */
  check(target: Worktree, command: string, options: ScriptOptions): Promise<ScriptResult> {
    const { project, installer } = this;
    return this.alone(target.name, options.signal, async () => {
      const result = await this.#check(target, command, options);
      if (result.passed) return result;
      const worktree = await project.store.current(target);
      const mayInstall = worktree.state === 'ready' && !(await project.isBusy(worktree));
      if (!mayInstall || !(await installer.isBehind(worktree))) return result;
      options.onOutput?.('\n[Installing what the lockfiles call for, and checking again.]\n');
      await this.setUp(worktree, options).finally(() => project.changed.emit());
      return this.#check(target, command, options);
    });
  }

  /** With an agent at work meanwhile, most changes are that agent's, and are sorted out later. */
  async #check(target: Worktree, command: string, options: ScriptOptions): Promise<ScriptResult> {
    const { project } = this;
    const current = await project.store.current(target);
    const worktree = await this.#begin(current, 'check', options.signal);
    const result = await runScript(await project.workspaceOf(worktree), command, options);
    if (!(await project.isBusy(worktree))) await this.#claim(worktree, options);
    return result;
  }

  /** The worktree's record, once no check runs and what the last one wrote is known. */
  async settled(target: Worktree, signal: AbortSignal): Promise<Worktree> {
    this.wanted.emit(target.name);
    return this.alone(target.name, signal, async () =>
      this.#claim(await this.project.store.current(target), await this.#quietly(target, signal)),
    );
  }

  /** Notes what is work now. An earlier note of the same script still holds. */
  async #begin(target: Worktree, script: Script, signal: AbortSignal): Promise<Worktree> {
    const { store } = this.project;
    if (target.unclaimed?.script === script) return target;
    const worktree = await this.#claim(target, await this.#quietly(target, signal));
    const git = store.git.at(worktree.path);
    const work = (await writtenIn(git, worktree.prepared)).map(({ path }) => path);
    const commit = await (work.length > 0
      ? currentCommit(git, worktree.prepared)
      : idOf(git, 'HEAD'));
    return store.update(worktree, { unclaimed: { script, commit, work } });
  }

  async #unclaimed({ path, prepared, unclaimed }: Worktree): Promise<Written[]> {
    const work = new Set(unclaimed?.work);
    const written = await writtenIn(this.project.store.git.at(path), prepared);
    return written.filter((each) => !work.has(each.path));
  }

  /** Whatever is not shown to be the script's stays work. */
  async #claim(worktree: Worktree, options: ScriptOptions): Promise<Worktree> {
    const { store, projectId } = this.project;
    const { unclaimed, path, prepared = {} } = worktree;
    if (!unclaimed) return worktree;
    const { script } = unclaimed;
    const settings = await this.project.settings(worktree.subfolder);
    const plan = script === 'setup' ? await this.installer.planFor(worktree, settings) : [];
    const command = settings[script] ?? plan.map(({ source }) => source).join(' ');
    const written = command ? await this.#unclaimed(worktree) : [];
    const isInstalled = ({ code, path }: Written) =>
      script === 'setup' &&
      code === '!!' &&
      path.endsWith('/') &&
      (DEPENDENCIES.test(path) || INSTALLED_FOLDER.test(path) || path in prepared);
    const others = written.filter((each) => !isInstalled(each));
    const file = join(store.home.projectFolder(projectId), `${script}-outputs.json`);
    const outputs = new ScriptOutputs(file, command);
    let { same, different } = await outputs.among(path, others);
    // Set-up may write its port. A check's reports differ each time, and it runs too often for this.
    const explained = new Set(script === 'setup' ? same : [...same, ...different]);
    if (others.some((each) => !explained.has(each) && (script === 'setup' || each.code !== '!!'))) {
      await this.#rehearse(worktree, unclaimed, outputs, options).catch(() => undefined);
      options.signal.throwIfAborted();
      ({ same, different } = await outputs.among(path, others));
    }
    const isNew = ({ code }: Written) => code === '??' || code === '!!';
    const own = [...written.filter(isInstalled), ...same, ...different.filter(isNew)];
    const seen = new Set(written.map((each) => each.path));
    const doubtful = [
      ...(worktree.doubtful ?? []).filter((each) => !seen.has(each)),
      ...different.map((each) => each.path),
    ];
    return store.update(worktree, { ...claiming(worktree, own), doubtful, unclaimed: undefined });
  }

  async #rehearse(
    worktree: Worktree,
    { script, commit }: NonNullable<Worktree['unclaimed']>,
    outputs: ScriptOutputs,
    { onOutput, ...options }: ScriptOptions,
  ): Promise<void> {
    const { project } = this;
    const { subfolder, port } = worktree;
    onOutput?.(
      '\n[Running it once more in a scratch copy, to tell the files that it writes from edits.]\n',
    );
    await project.withScratch(scratchOf(worktree, 'rehearsal'), async (borrowed) => {
      // Set-up may write its port into a file. A check may listen on it, beside a dev server.
      const checkout = script === 'setup' ? { ...borrowed, port } : borrowed;
      const git = project.store.git.at(checkout.path);
      await readTree(git, commit);
      await git.run(['update-ref', '--no-deref', 'HEAD', commit]);
      let before: Written[] = [];
      await this.prepare(checkout, options);
      const { check } = await project.settings(subfolder);
      if (script === 'check' && check) {
        before = await writtenIn(git);
        await runScript(await project.workspaceOf(checkout), check, options);
      }
      await outputs.learn(git.cwd, await writtenIn(git, claiming({}, before).prepared));
    });
  }

  async #quietly({ subfolder }: Worktree, signal: AbortSignal): Promise<ScriptOptions> {
    return { signal, sandboxed: (await this.project.settings(subfolder)).sandbox !== false };
  }
}

function claiming({ prepared }: Pick<Worktree, 'prepared'>, files: Written[]) {
  return {
    prepared: { ...prepared, ...Object.fromEntries(files.map(({ path, at }) => [path, at])) },
  };
}
