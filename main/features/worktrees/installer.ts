// The set-up that lockfiles call for. Nobody has asked for it, and it runs the project's code:
// so it runs only in the sandbox, and its failure stops nothing.
import { rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { messageOf, msg } from '../../core/text/phrase';
import type { Checkout, Installed, Lack, Worktree } from '../../engine/workspace/worktree-records';
import type { WorktreeSettings } from '../../platform/config/schema';
import { filterInBatches, isThere, liesBehindLink } from '../../platform/files/entries';
import { ignoreInstalled, installedFolders } from './ignoring';
import { filesInCheckout, installsFor, type Files, type Install } from './installs';
import type { ProjectWorktrees } from './project-worktrees';
import { runScript, type ScriptOptions } from './scripts';

const KEPT_CHARACTERS = 2000;
// A package manager would install into the environment that Coppice was started from.
const DEACTIVATED = { VIRTUAL_ENV: undefined, CONDA_PREFIX: undefined };

export class Installer {
  /** By the checkout's path. */
  readonly #skippers = new Map<string, AbortController>();

  constructor(private readonly project: ProjectWorktrees) {}

  /** What the files call for, whether or not the settings let it run. */
  async calledFor(files: Files, subfolder: string, settings: WorktreeSettings) {
    const { environment } = await this.project.mainWorkspace(subfolder);
    const links = (settings.link ?? []).map((folder) => posix.join(subfolder, folder));
    return installsFor(files, { subfolder, environment, check: settings.check, links });
  }

  async planFor({ path, subfolder }: Checkout, settings: WorktreeSettings): Promise<Install[]> {
    if (settings.setup || settings.install === 'never') return [];
    const files = await filesInCheckout(this.project.store.git.at(path));
    return this.calledFor(files, subfolder, settings);
  }

  /** Of `known`, it leaves alone what still holds. Never rejects but for a stop. */
  async run(
    checkout: Checkout,
    known: Installed[],
    settings: WorktreeSettings,
    options: ScriptOptions,
  ): Promise<Installed[]> {
    // A virtual environment has its own path in its programs.
    for (const { into, at } of known)
      if (at !== checkout.path && into?.endsWith('.venv')) await this.#discard(checkout, into);
    const plan = await this.planFor(checkout, settings);
    if (plan.length === 0) return [];

    const git = this.project.store.git.at(checkout.path);
    const spared = (await installedFolders(git)).filter(
      (each) => !plan.some(({ into }) => into === each),
    );
    const skipper = new AbortController();
    this.#skippers.set(checkout.path, skipper);
    this.project.changed.emit();
    const results: Installed[] = [];
    try {
      for (const install of plan) {
        const holding = await stillHolding(checkout, install, known);
        results.push(
          holding ?? (await this.#install(checkout, install, settings, options, skipper.signal)),
        );
      }
    } finally {
      this.#skippers.delete(checkout.path);
      await ignoreInstalled(git, spared);
    }
    return results;
  }

  isAtWorkIn({ path }: Checkout): boolean {
    return this.#skippers.has(path);
  }

  /** Ends the installs that run there, and lets the set-up go on without them. */
  skip({ path }: Checkout): void {
    this.#skippers.get(path)?.abort();
  }

  /** Whether another run may help: a lockfile has changed, or packages are missing. */
  async isBehind(worktree: Worktree): Promise<boolean> {
    const settings = await this.project.settings(worktree.subfolder);
    for (const install of await this.planFor(worktree, settings)) {
      if (await stillHolding(worktree, install, worktree.installs ?? [])) continue;
      if (!(await this.#hindranceTo(worktree, install, settings))) return true;
    }
    return false;
  }

  async #install(
    checkout: Checkout,
    install: Install,
    settings: WorktreeSettings,
    { signal, onOutput }: ScriptOptions,
    skipped: AbortSignal,
  ): Promise<Installed> {
    const { source, command, stamp, folder, into } = install;
    const outcome = { source, command, stamp, at: checkout.path };
    const hindrance = await this.#hindranceTo(checkout, install, settings);
    // A build fetches into the cache by itself.
    if (hindrance?.kind === 'no_sandbox' && !into) return outcome;
    if (hindrance) return { ...outcome, into, lack: hindrance };

    const hadPackages = await hasPackages(checkout.path, into);
    onOutput?.(`$ ${folder ? `(${folder}) ` : ''}${command}\n`);
    const workspace = await this.project.workspaceOf(checkout);
    const { passed, blocked, output } = await runScript(
      workspace,
      `cd "$COPPICE_INSTALL_IN" && ${command}`,
      {
        sandboxed: wantsSandbox(settings),
        signal: AbortSignal.any([signal, skipped]),
        onOutput,
        isBare: true,
        remedy: 'A command in worktree.setup would take its place.',
        variables: {
          ...DEACTIVATED,
          ...install.variables,
          COPPICE_INSTALL_IN: join(checkout.path, folder),
        },
      },
    ).catch((error: unknown) => {
      signal.throwIfAborted();
      return { passed: false, blocked: true, output: messageOf(error) };
    });
    if (passed)
      return { ...outcome, into: (await hasPackages(checkout.path, into)) ? into : undefined };

    // Half of one would hide the machine's own Python from a check that needs nothing more.
    if (!hadPackages && into?.endsWith('.venv')) await this.#discard(checkout, into);
    const lack: Lack = skipped.aborted
      ? { kind: 'skipped', problem: msg`The set-up from ${source} was skipped.` }
      : {
          kind: blocked ? 'blocked' : 'failed',
          problem: msg`The set-up from ${source} (${command}) failed.`,
          output: output.slice(-KEPT_CHARACTERS).toWellFormed(),
        };
    return { ...outcome, lack };
  }

  async #hindranceTo(
    checkout: Checkout,
    install: Install,
    settings: WorktreeSettings,
  ): Promise<Lack | undefined> {
    if (install.lacksProgram) return lackOfProgram(install);
    if (settings.install === 'always') return undefined;
    const { sandbox } = await this.project.workspaceOf(checkout);
    await sandbox.settle();
    if (sandbox.active) return undefined;
    const remedy = msg`To allow that, set worktree.install to "always".`;
    return {
      kind: 'no_sandbox',
      problem: msg`The set-up from ${install.source} would run the project's code without a sandbox, so it was left out. ${remedy}`,
    };
  }

  async #discard({ path }: Checkout, into: string): Promise<void> {
    if (await liesBehindLink(path, into)) return;
    await rm(join(path, into), { recursive: true, force: true });
  }
}

/** `worktree.sandbox` alone speaks of commands that the user has chosen. */
export function wantsSandbox({ install, sandbox }: WorktreeSettings): boolean {
  return install !== 'always' || sandbox !== false;
}

export function lackOfProgram({ source, program }: Install): Lack {
  return {
    kind: 'no_program',
    problem: msg`${source} calls for ${program}, which is not installed.`,
  };
}

/** The installs that failed or did not run, unless someone has installed their packages since. */
export function stillLacking({ path, installs = [] }: Worktree): Promise<Installed[]> {
  const lacking = installs.filter(({ lack }) => lack);
  return filterInBatches(lacking, async ({ into }) => !(await hasPackages(path, into)));
}

async function hasPackages(root: string, into: string | undefined): Promise<boolean> {
  return !!into && isThere(join(root, into));
}

async function stillHolding({ path }: Checkout, { source, stamp }: Install, known: Installed[]) {
  const same = known.find((each) => each.source === source && each.stamp === stamp && !each.lack);
  const isWhole = same && (!same.into || (await isThere(join(path, same.into))));
  return isWhole ? { ...same, at: path } : undefined;
}
