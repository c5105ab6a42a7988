import { basename, join } from 'node:path';
import { remembered } from '../../core/remembered';
import { CoppiceError } from '../../core/text/phrase';
import type { EngineApi } from '../../engine/api/feature';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { projectRootOf } from '../../engine/workspace/worktree-belonging';
import { Records, workingFolder, type Worktree } from '../../engine/workspace/worktree-records';
import { isThere } from '../../platform/files/entries';
import { isInside } from '../../platform/files/real-path';
import { Git } from '../../platform/git/git';
import { findRepository } from '../../platform/git/repository';
import { DevServers } from './dev-servers';
import { stillLacking } from './installer';
import { ProgressWatch } from './progress';
import { ProjectWorktrees, type Neighbours } from './project-worktrees';
import { Worktrees } from './worktrees';

const TOLD_KEY = 'coppice.toldSetUp';
const TOLD_CHARACTERS = 600;

/** All that this engine keeps about one repository's worktrees. */
export class Repository {
  readonly progress: ProgressWatch;
  readonly servers: DevServers;
  readonly #parts: { close?(): Promise<void> | void }[] = [];

  constructor(
    readonly worktrees: ProjectWorktrees,
    readonly engine: EngineApi,
  ) {
    this.progress = new ProgressWatch(worktrees);
    this.servers = new DevServers(worktrees);
  }

  closeWithIt<Part extends object>(part: Part): Part {
    this.#parts.push(part);
    return part;
  }

  async close(): Promise<void> {
    await this.worktrees.close();
    for (const part of [...this.#parts, this.progress]) await part.close?.();
  }
}

/** A feature's own object for each repository, made on first use and closed with the engine. */
export function perRepository<Part extends object>(create: (repository: Repository) => Part) {
  return remembered((repository: Repository) => repository.closeWithIt(create(repository)));
}

export interface Located extends Pick<Repository, 'worktrees' | 'progress' | 'servers'> {
  repository: Repository;
  /** The way from the root to the folder that was named: empty, or ending in a slash. */
  subfolder: string;
  /** At the root of the user's checkout: the main one, unless the folder is in another of theirs. */
  checkout: Git;
}

export class Repositories {
  readonly #byProject = new Map<string, Repository>();

  constructor(
    private readonly engine: EngineApi,
    private readonly neighbours: Neighbours,
  ) {}

  /** The repository of the project which the folder, or the worktree that it is in, belongs to. */
  async at(path: string): Promise<Located> {
    const located = await this.locate(path);
    await this.engine.settleSteps(located.worktrees.projectId, path);
    return located;
  }

  /** The same, with whatever a crash has left. */
  async locate(path: string): Promise<Located> {
    const { home, environment } = this.engine;
    const { id, folder } = await this.engine.projects.identify(path);
    const git = new Git(folder, environment);
    const [found, subfolder = ''] = await Promise.all([
      findRepository(git),
      git.ask(['rev-parse', '--show-prefix']),
    ]);
    if (!found)
      throw CoppiceError.failed`${folder} is not in a git repository, so it has no worktrees.`;
    const { root } = found;
    const mainRoot = await projectRootOf(home, found);
    let repository = this.#byProject.get(id);
    if (!repository) {
      const store = new Worktrees(git.at(mainRoot), home, id);
      const worktrees = new ProjectWorktrees(id, store, this.neighbours);
      this.#byProject.set(id, (repository = new Repository(worktrees, this.engine)));
    }
    const { worktrees, progress, servers } = repository;
    const isOurs = root !== mainRoot && root === (await worktrees.store.pathFor(basename(root)));
    const checkout = git.at(isOurs ? mainRoot : root);
    return { repository, worktrees, progress, servers, subfolder, checkout };
  }

  /** Also for a worktree whose folder is gone. */
  async of({ projectFolder, projectId }: Workspace): Promise<Located> {
    if (await isThere(projectFolder)) return this.at(projectFolder);
    const removed = await Records.of(this.engine.home, projectId).removed();
    const its = removed.find(({ path }) => isInside(path, projectFolder));
    if (its) return this.at(workingFolder({ ...its, path: its.project }));
    return this.at(await this.engine.projects.folderOf(projectId));
  }

  /** Holds an agent back until its worktree, if it has one, is fit to work in. */
  async beforeRun(
    workspace: Workspace,
    signal: AbortSignal,
    keep: () => Promise<void>,
  ): Promise<void> {
    const { worktreeName, projectId, projectFolder } = workspace;
    if (worktreeName === undefined) return this.engine.settleSteps(projectId, projectFolder);
    const { worktrees } = await this.of(workspace);
    await worktrees.beforeRun(worktreeName, signal, keep);
    const worktree = await worktrees.store.records.find(worktreeName);
    for (const session of this.neighbours.sessions.withSubagents)
      if (worktree && session.workspace === workspace && session.isRunning)
        await tellOfSetUp(session, worktree);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#byProject.values()].map((repository) => repository.close()));
  }
}

/** Tells an agent, once, what it cannot see of its worktree's set-up. */
async function tellOfSetUp({ handle }: Session, worktree: Worktree): Promise<void> {
  const environments = (worktree.installs ?? []).flatMap(({ into, lack }) => {
    if (lack || !into?.endsWith('.venv')) return [];
    const folder = join(worktree.path, into);
    return `Python's packages are installed in ${folder}. Use that environment's programs.`;
  });
  const lacks = (await stillLacking(worktree)).map(({ source, command, lack }) => {
    const output = lack?.output?.slice(-TOLD_CHARACTERS).toWellFormed();
    const outcome = output ? `failed.\n${output}` : 'was not run.';
    return `The packages of ${source} are not installed here: \`${command}\` ${outcome}`.trim();
  });
  const text = [...environments, ...lacks].join('\n');
  if (!text || handle.getState(TOLD_KEY) === text) return;
  handle.setState(TOLD_KEY, text);
  handle.inject(text);
}
