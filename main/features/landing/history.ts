import { randomUUID } from 'node:crypto';
import { watch } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { Emitter, type Dispose } from '../../core/emitter';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { isContainedIn, tipOf, type Repository } from '../worktrees';
import type { Progress } from '../worktrees/contract';
import type { LandingView } from './contract';
import { LandingJournal, type Landing } from './journal';
import { outcomeOfLanding } from './outcomes';
import { viewPullRequest } from './pull-requests';
import { tellAgents } from './telling';
import { Updates } from './updates';

type Owner = Pick<Landing, 'name' | 'createdAt'>;
type Opening = Owner & Pick<Landing, 'base' | 'subfolder' | 'action' | 'method' | 'round'>;

/** The latest landing or revert that changed the base. */
export function lastMove(history: Landing[]): Landing | undefined {
  return history.findLast(({ state }) => state === 'landed' || state === 'reverted');
}

/** Whether a worktree's work is on its base, or in a sound pull request, with none new since. */
export function isLanded(
  landing: LandingView | undefined,
  progress: Progress | undefined | null,
): boolean {
  if (!landing) return false;
  const { state, pullRequest, work } = landing;
  const isRed = pullRequest?.state === 'open' && pullRequest.ci === 'failing';
  const isProposed = state === 'pushed' && pullRequest?.state !== 'closed' && !isRed;
  if (state !== 'landed' && !isProposed) return false;
  return !progress || progress.files === 0 || progress.commit === work;
}

export function newLanding(opening: Opening): Landing {
  const { name, createdAt, base, subfolder, action, method, round } = opening;
  const known = { name, createdAt, base, subfolder, action, method, round };
  return { version: 1, id: randomUUID(), ...known, state: 'queued', at: Date.now() };
}

/** A project's landings, in this process and in others. */
export class LandingHistory {
  readonly journal: LandingJournal;
  readonly updates: Updates;
  readonly #saved = new Emitter();

  constructor(readonly repository: Repository) {
    const { engine, worktrees } = repository;
    this.journal = LandingJournal.of(engine.home, worktrees.projectId);
    this.updates = new Updates(worktrees, this.journal.folder, (update) =>
      tellAgents(repository, this.journal, update),
    );
  }

  async save(landing: Landing): Promise<Landing> {
    const step = landing.state === 'running' ? landing.step : undefined;
    const entry = { ...landing, step, at: Date.now() };
    await this.journal.append(entry);
    this.#saved.emit();
    if (outcomeOfLanding(entry)) await tellAgents(this.repository, this.journal, entry);
    return entry;
  }

  async historyOf({ name, createdAt }: Owner): Promise<Landing[]> {
    const all = await this.journal.read();
    return all.filter((each) => each.name === name && each.createdAt === createdAt);
  }

  /** The latest landing of each worktree that exists. */
  async views(): Promise<LandingView[]> {
    const { records } = this.repository.worktrees.store;
    const [all, worktrees] = await Promise.all([this.journal.read(), records.list()]);
    const views = worktrees.map(async (worktree) => {
      const { name, createdAt, base } = worktree;
      const history = all.filter((each) => each.name === name && each.createdAt === createdAt);
      // A landing that came to nothing hides the failures before it, but not what was achieved.
      const latest = /^(empty|cancelled)$/.test(history.at(-1)?.state ?? '')
        ? history.findLast(({ state }) => /^(landed|reverted|pushed)$/.test(state))
        : history.at(-1);
      if (latest?.state === 'landed' && latest.base !== base)
        return this.#onNewBase(latest, worktree);
      return latest ? [{ ...latest, revertible: lastMove(history)?.state === 'landed' }] : [];
    });
    return (await Promise.all(views)).flat();
  }

  /** The worktree that it landed in has been removed, with or without landing that work. */
  async #onNewBase(landing: Landing, { base, branch }: Worktree): Promise<LandingView[]> {
    const { git } = this.repository.worktrees.store;
    const work = await tipOf(git, branch);
    const hasArrived = work && (await isContainedIn(git, work, `refs/heads/${base}`));
    return hasArrived ? [{ ...landing, base, work, revertible: false }] : [];
  }

  async refreshPullRequests(): Promise<void> {
    const { worktrees, engine } = this.repository;
    const { environment } = engine;
    const forge = { cwd: worktrees.store.git.cwd, environment, signal: worktrees.signal };
    const shown = new Set((await this.views()).map(({ id }) => id));
    for (const landing of await this.journal.read()) {
      if (!shown.has(landing.id) || landing.pullRequest?.state !== 'open') continue;
      const pullRequest = await viewPullRequest(forge, landing.pullRequest.url);
      if (JSON.stringify(pullRequest) !== JSON.stringify(landing.pullRequest))
        await this.save({ ...landing, pullRequest });
    }
  }

  async onChange(listener: () => void): Promise<Dispose> {
    await mkdir(this.journal.folder, { recursive: true });
    const stop = this.#saved.on(listener);
    try {
      const watcher = watch(this.journal.folder, (_event, name) => {
        if (!name?.endsWith('.lock')) listener();
      }).on('error', () => watcher.close());
      return () => (stop(), watcher.close());
    } catch {
      // All that is lost is the live view of what other processes do.
      return stop;
    }
  }
}
