import { Client } from '../../engine/api/client';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { OWNER } from '../../engine/api/routes';
import { worktreeCommand } from './commands';
import type { worktreeCommands } from './contract';
import { worktreeRoutes } from './handlers';
import type { Neighbours } from './project-worktrees';
import { Repositories } from './repositories';

export { causeOfFailedCheck, concerning, setsUpOnBase, suspectedCause, type Cause } from './blame';
export { readTree } from './checkout';
export { wouldLose } from './holdings';
export { stillLacking } from './installer';
export { forkPoint, isMeasurable, measure, tryToMeasure, type Measured } from './progress';
export type { ProjectWorktrees } from './project-worktrees';
export { KEPT_MS } from './removal';
export { perRepository, type Repositories, type Repository } from './repositories';
export { keptOutput, runScript, type ScriptOptions, type ScriptResult } from './scripts';
export { addressesIn } from './server-address';
export { startPoint, tipOf } from './start-point';
export { currentCommit, isContainedIn, statusOf, surelyPrepared, withoutPrepared } from './work';
export { namingFor, scratchOf, Worktrees } from './worktrees';

export function createWorktrees(
  engine: EngineApi,
  neighbours: Omit<Neighbours, 'sessions'>,
): Feature & { repositories: Repositories } {
  const { sessions } = engine;
  const repositories = new Repositories(engine, { ...neighbours, sessions });
  const routes = worktreeRoutes(engine, repositories);
  const client = new Client<typeof worktreeCommands>(routes, OWNER);
  return {
    name: 'worktrees',
    ...routes,
    repositories,
    plugin: (api, workspace) =>
      api.registerCommand(worktreeCommand(workspace, { client, repositories, sessions })),
    beforeRun: (...run) => repositories.beforeRun(...run),
    settleSteps: async (_projectId, folder) =>
      (await repositories.locate(folder)).worktrees.store.recover(),
    stop: () => repositories.close(),
  };
}
