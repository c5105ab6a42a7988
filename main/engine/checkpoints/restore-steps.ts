// An undo, redo, rewind or revert as a step of the journal. Its entry in the session's log is its
// end: a step that stops short of that is rolled back, so the same undo is the next one again.
import { stat } from 'node:fs/promises';
import * as z from 'zod';
import { parseObject } from '../../core/json';
import type { Environment, Home } from '../../platform/config/home';
import { ignoreMissing } from '../../platform/files/entries';
import { linesFrom } from '../../platform/files/lines';
import { Git } from '../../platform/git/git';
import { Steps, stepsFolder } from '../../platform/steps/steps';
import { removeLeftovers, writeChanges } from './disk';
import { fileVersion } from './records';
import { planReversal } from './reversal';
import { SingleFiles } from './single-files';
import { Store, storeFolder } from './store';

const version = z.nullable(fileVersion);
const intent = z.object({
  cwd: z.string(),
  changes: z.array(z.object({ path: z.string(), before: version, after: version })),
  /** The session's log, and its size when the step began. */
  log: z.nullable(z.object({ path: z.string(), bytes: z.number() })),
});

type Intent = z.infer<typeof intent>;

/** Use the steps under the lock of the store's folder. */
export function restoreSteps(home: Home, projectId: string, environment: Environment) {
  return new Steps<Intent>(stepsFolder(home, projectId), {
    name: 'undo',
    intent,
    async settle({ cwd, changes, log }, { id, startedAt }) {
      if ((await isLogged(log, id)) || !(await stat(cwd).catch(ignoreMissing))) return;
      const store = new Store(storeFolder(home, projectId), cwd, environment);
      // It stores nothing, so a file that someone has changed since stays as it is.
      const denyAll = () => Promise.resolve(() => true);
      const git = new Git(cwd, environment);
      const singleFiles = new SingleFiles(store, git, denyAll, home.userFolder);
      const paths = changes.map(({ path }) => path);
      await removeLeftovers(cwd, paths, startedAt, 'temporary');
      const reversals = await planReversal(singleFiles, changes);
      const back = reversals.flatMap(({ change }) => change ?? []);
      await writeChanges(store, back);
      const whole = reversals.flatMap(({ path, obstacle }) => (obstacle ? [] : path));
      await removeLeftovers(cwd, whole, startedAt, 'backup');
    },
  });
}

/** Whether the log holds the step's entry, and none that calls it off. */
export async function isLogged(log: Intent['log'], step: string): Promise<boolean> {
  if (!log || !(await stat(log.path).catch(ignoreMissing))) return false;
  let found: unknown;
  for await (const lines of linesFrom(log.path, log.bytes)) {
    for (const entry of lines.map(({ text }) => parseObject(text))) {
      if (entry?.type !== 'restore') continue;
      if (entry.step === step) found = entry.id;
      else if (entry.redid === found) found = undefined;
    }
  }
  return found !== undefined;
}
