import pLimit from 'p-limit';
import { msg, wordsOf } from '../../core/text/phrase';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { followSnapshots } from '../../engine/api/snapshots';
import type { Session } from '../../engine/session/session';
import { perRepository, type Repositories } from '../worktrees';
import { Checks, CheckStopped, type ChecksOf } from './checks';
import { checkCommands, checkTopics } from './contract';

export type { Checks, ChecksOf } from './checks';

const SETTLE_MS = 20;

const MOST_AT_ONCE = 3;

/** The check that the end of the session's latest turn has set off. It never rejects. */
export type CheckAfter = (session: Session) => Promise<void> | undefined;

export function createChecks(
  engine: EngineApi,
  repositories: Repositories,
): Feature & { checksOf: ChecksOf; checkAfter: CheckAfter } {
  // All projects share the slots.
  const slots = pLimit(MOST_AT_ONCE);
  const checksOf = perRepository((repository) => new Checks(repository, slots));
  const checksAt = async (folder: string) => checksOf((await repositories.at(folder)).repository);
  const checkAfter = checkWhenFinished(engine, repositories, checksOf);

  const commands = commandRoutes(checkCommands, {
    async 'check/run'({ folder, name }) {
      const checks = await checksAt(folder);
      return checks.run(name).catch((error: unknown) => {
        if (error instanceof CheckStopped) return null;
        throw error;
      });
    },

    'check/cancel': async ({ folder, name }) => (await checksAt(folder)).cancel(name),
    'check/handBack': async ({ folder, name }) => (await checksAt(folder)).handBack(name),
  });

  const topics = topicRoutes(checkTopics, {
    async checks({ folder }, emit) {
      const located = await repositories.at(folder).catch(() => undefined);
      if (!located) {
        emit({ type: 'snapshot', checks: [] });
        return () => undefined;
      }
      const { repository, progress } = located;
      const checks = checksOf(repository);
      // Settings that cannot be read are reported by the sessions, and by running the check.
      const read = () => checks.viewsOf(progress.latest);
      const watch = (refresh: () => void) => [checks.changed.on(refresh), progress.on(refresh)];
      const source = { settleMs: SETTLE_MS, read, watch };
      return followSnapshots(source, (views) => emit({ type: 'snapshot', checks: views }));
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

  return { name: 'checks', commands, topics, checksOf, checkAfter };
}

/** Runs the check when a worktree's agent finishes. Not for `-p`, which nobody would see it in. */
function checkWhenFinished(
  { sessions, overview }: EngineApi,
  repositories: Repositories,
  checksOf: ChecksOf,
): CheckAfter {
  const running = new WeakSet<Session>();
  const checking = new WeakMap<Session, Promise<void>>();

  async function check({ workspace, handle }: Session, name: string) {
    const { repository, worktrees } = await repositories.of(workspace);
    try {
      await checksOf(repository).run(name, { reuse: true });
    } catch (error) {
      if (error instanceof CheckStopped || worktrees.signal.aborted) return;
      handle.notify(msg`The check could not be run. ${wordsOf(error)}`, 'warning');
    }
  }

  sessions.changed.on((session) => {
    if (session.isAtWork) {
      checking.delete(session);
      return void running.add(session);
    }
    const { worktreeName } = session.workspace;
    if (!running.delete(session) || worktreeName === undefined || !overview.hasBeenShown) return;
    // Where the project itself is gone, there is nothing to check.
    if (session.summary.status === 'done')
      checking.set(
        session,
        check(session, worktreeName).catch(() => undefined),
      );
  });
  return (session) => checking.get(session);
}
