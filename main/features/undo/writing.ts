// Writes what an undo, redo, rewind or revert has planned: all of it, or nothing.
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { CoppiceError, msg, wordsOf } from '../../core/text/phrase';
import { withMissingFolders, writeChanges } from '../../engine/checkpoints/disk';
import type { Restore } from '../../engine/checkpoints/records';
import { isLogged, restoreSteps } from '../../engine/checkpoints/restore-steps';
import { storeFolder } from '../../engine/checkpoints/store';
import type { Session } from '../../engine/session/session';
import type { Environment, Home } from '../../platform/config/home';
import { withLock } from '../../platform/files/lock';

/** Rolls back the project's undos that a crash has cut short. */
export async function settleRestores(home: Home, projectId: string, environment: Environment) {
  const steps = restoreSteps(home, projectId, environment);
  const folder = storeFolder(home, projectId);
  if (await steps.hasAbandoned()) await withLock(folder, () => steps.settle());
}

/** No other session, in any process, restores files of this project meanwhile, or is half way. */
export function whileRestoring<Result>(host: Session, work: () => Promise<Result>) {
  return withLock(host.checkpoints.store.folder, async () => {
    await stepsOf(host).settle();
    return work();
  });
}

/**
 * Only within `whileRestoring`, with the log held.
 * `alsoLog` must append at once what belongs with the entry, so that both are written together.
 */
export async function writeRestore(
  host: Session,
  restore: Omit<Restore, 'type'>,
  alsoLog?: (restoreId: string) => Promise<void>,
): Promise<void> {
  const { journal, workspace, checkpoints } = host;
  const { cwd } = workspace;
  const changes = await withMissingFolders(cwd, restore.changes);
  const steps = stepsOf(host);
  try {
    await journal.log.flush();
    const { path } = journal.log;
    const log = path ? { path, bytes: (await stat(path).catch(() => undefined))?.size ?? 0 } : null;
    await steps.run({ cwd, changes, log }, async (step) => {
      const paths = changes.map(({ path }) => resolve(cwd, path));
      await checkpoints.writers.during({ paths }, () => writeChanges(checkpoints.store, changes));
      const { id } = journal.append({
        type: 'restore',
        ...restore,
        changes,
        step: step.id,
        startedAt: step.startedAt,
      });
      try {
        await alsoLog?.(id);
        await journal.log.flush({ durable: true });
      } catch (error) {
        if (await isLogged(log, step.id)) return;
        // The entry may yet be written, after the files have been rolled back.
        await journal.branchOff(id, [{ type: 'restore', action: 'redo', changes: [], redid: id }]);
        throw error;
      }
    });
  } catch (error) {
    const outcome = (await steps.hasAbandoned().catch(() => true))
      ? msg`Nothing is lost: correct that, and try again.`
      : msg`Nothing was changed.`;
    const problem = msg`Not every file could be written (${wordsOf(error)}). ${outcome}`;
    throw new CoppiceError('failed', problem, { cause: error });
  } finally {
    workspace.changes.poke();
  }
}

function stepsOf({ workspace: { engine, projectId } }: Session) {
  return restoreSteps(engine.home, projectId, engine.environment);
}
