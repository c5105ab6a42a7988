// Whoever comes next to a project, in any process, settles the steps that a crash has left.
import { messageOf } from '../../core/errors';
import type { Services } from '../../engine/api/feature';
import { hasOpenSteps, stepsFolder } from '../../platform/steps/steps';
import { LandingQueue } from '../landing/queue';
import { settleRestores } from '../undo/writing';

/** `folder` is any folder of the project. None may wait for a step that is in good hands. */
type Settler = (services: Services, projectId: string, folder: string) => Promise<unknown>;

const SETTLERS: Settler[] = [
  ({ home, environment }, projectId) => settleRestores(home, projectId, environment),
  async ({ repositories }, _projectId, folder) => {
    const { repository, worktrees } = await repositories.locate(folder);
    await worktrees.store.recover();
    await repository.part(LandingQueue).recover();
  },
];

/** What cannot be settled holds up only the next step of its own kind, which then says why. */
export async function settleSteps(services: Services, projectId: string, folder: string) {
  if (!(await hasOpenSteps(stepsFolder(services.home, projectId)))) return;
  for (const settle of SETTLERS) {
    await settle(services, projectId, folder).catch((error: unknown) =>
      services.log.write('error', messageOf(error)),
    );
  }
}
