import { basename } from 'node:path';
import { CoppiceError } from '../../core/errors';
import type { Projects } from '../../engine/workspace/projects';
import type { EngineContext, Workspace } from '../../engine/workspace/workspace';
import { projectRootOf } from '../../engine/workspace/worktree-belonging';
import { Records, workingFolder } from '../../engine/workspace/worktree-records';
import { isThere } from '../../platform/files/entries';
import { isInside } from '../../platform/files/real-path';
import { Git } from '../../platform/git/git';
import { findRepository } from '../../platform/git/repository';
import { warnOfConflicts } from '../review/conflict-warnings';
import { DevServers } from './dev-servers';
import { ProgressWatch } from './progress';
import { ProjectWorktrees, type Neighbours } from './project-worktrees';
import { settleSteps } from './recovery';
import { tellOfSetUp } from './set-up-notes';
import { Worktrees } from './worktrees';

interface Part {
  close?(): Promise<void> | void;
}

/** All that this engine keeps about one repository's worktrees. */
export class Repository {
  readonly progress: ProgressWatch;
  readonly servers: DevServers;
  readonly #parts = new Map<unknown, Part>();

  constructor(
    readonly worktrees: ProjectWorktrees,
    readonly engine: EngineContext,
  ) {
    this.progress = new ProgressWatch(worktrees);
    this.servers = new DevServers(worktrees);
  }

  /** The project's one instance of a service, made on first use and closed with the engine. */
  part<Service extends object>(Service: new (repository: Repository) => Service): Service {
    const part = (this.#parts.get(Service) as Service | undefined) ?? new Service(this);
    this.#parts.set(Service, part);
    return part;
  }

  async close(): Promise<void> {
    await this.worktrees.close();
    for (const part of [...this.#parts.values(), this.progress]) await part.close?.();
  }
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
    private readonly engine: EngineContext,
    private readonly projects: Projects,
    private readonly neighbours: Neighbours,
  ) {}

  /** That of the project which the folder, or the worktree that it is in, belongs to. */
  async at(path: string): Promise<Located> {
    const located = await this.locate(path);
    await settleSteps(this.engine.services(), located.worktrees.projectId, path);
    return located;
  }

  /** The same, with whatever a crash has left. */
  async locate(path: string): Promise<Located> {
    const { home, environment } = this.engine;
    const { id, folder } = await this.projects.identify(path);
    const git = new Git(folder, environment);
    const [found, subfolder = ''] = await Promise.all([
      findRepository(git),
      git.ask(['rev-parse', '--show-prefix']),
    ]);
    if (!found)
      throw new CoppiceError(
        'failed',
        `${folder} is not in a git repository, so it has no worktrees.`,
      );
    const { root } = found;
    const mainRoot = await projectRootOf(home, found);
    let repository = this.#byProject.get(id);
    if (!repository) {
      const worktrees = new ProjectWorktrees(
        id,
        new Worktrees(git.at(mainRoot), home, id),
        this.neighbours,
      );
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
    return this.at(
      its ? workingFolder({ ...its, path: its.project }) : await this.projects.folderOf(projectId),
    );
  }

  /** Holds an agent back until its worktree, if it has one, is fit to work in and its conflicts are known. */
  async beforeRun(workspace: Workspace, signal: AbortSignal): Promise<void> {
    const { worktreeName, projectId, projectFolder } = workspace;
    if (worktreeName === undefined)
      return settleSteps(this.engine.services(), projectId, projectFolder);
    const { worktrees } = await this.of(workspace);
    await worktrees.beforeRun(worktreeName, signal);
    const worktree = await worktrees.store.records.find(worktreeName);
    for (const session of this.neighbours.sessions.withSubagents)
      if (worktree && session.workspace === workspace && session.isRunning)
        await tellOfSetUp(session, worktree);
    await warnOfConflicts(this, workspace, signal);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#byProject.values()].map((repository) => repository.close()));
  }
}
