import pLimit from 'p-limit';
import { Coalescer } from '../../core/timing';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { Checks, CheckStopped } from '../checks/checks';
import { perRepository, type Measured, type Repositories } from '../worktrees';
import type { ChecksOf } from './checks';
import { checkCommands, checkTopics } from './contract';
import { checkWhenFinished } from './when-finished';

export type { Checks, ChecksOf } from './checks';

const SETTLE_MS = 20;

const MOST_AT_ONCE = 3;

export function createChecks(
  engine: EngineApi,
  repositories: Repositories,
): Feature & { checksOf: ChecksOf } {
  // All projects share the slots.
  const slots = pLimit(MOST_AT_ONCE);
  const checksOf = perRepository((repository) => new Checks(repository, slots));
  const checksAt = async (folder: string) => checksOf((await repositories.at(folder)).repository);
  checkWhenFinished(engine, repositories, checksOf);

  const commands = commandRoutes(checkCommands, {
    async 'check/run'({ folder, name }) {
      const checks = await checksAt(folder);
      return checks.run(name).catch((error: unknown) => {
        if (error instanceof CheckStopped) return null;
        throw error;
      });
    },

    'check/cancel': async ({ folder, name }) => (await checksAt(folder)).cancel(name),
  });

  const topics = topicRoutes(checkTopics, {
    async checks({ folder }, emit) {
      const located = await repositories.at(folder).catch(() => undefined);
      if (!located) {
        emit({ type: 'snapshot', checks: [] });
        return () => undefined;
      }
      const { repository, worktrees, progress } = located;
      const checks = checksOf(repository);
      let measured: Measured[] = [];
      let isOpen = true;
      const show = async () => {
        const commands = new Map<string, string | undefined>();
        const shown = measured;
        for (const subfolder of new Set(shown.map(({ worktree }) => worktree.subfolder)))
          commands.set(subfolder, (await worktrees.settings(subfolder)).check);
        const views = await Promise.all(
          shown.map((each) => checks.viewOf(each, commands.get(each.worktree.subfolder))),
        );
        if (isOpen) emit({ type: 'snapshot', checks: views });
      };
      // Settings that cannot be read are reported by the sessions, and by running the check.
      const shower = new Coalescer(SETTLE_MS, () => show().catch(() => undefined));
      const stops = [
        checks.changed.on(() => shower.request()),
        progress.on((latest) => {
          measured = latest;
          shower.request();
        }),
      ];
      return () => {
        isOpen = false;
        shower.cancel();
        for (const stop of stops) stop();
      };
    },

    async 'check/output'({ folder, name }, emit) {
      const { repository, worktrees } = await repositories.at(folder);
      const checks = checksOf(repository);
      emit({ type: 'snapshot', text: await checks.outputOf(await worktrees.store.get(name)) });
      return checks.printed.on((printed) => {
        if (printed.name === name) emit({ type: printed.type, text: printed.text });
      });
    },
  });

  return { name: 'checks', commands, topics, checksOf };
}
