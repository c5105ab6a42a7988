import { resolve } from 'node:path';
import { CoppiceError } from '../../core/errors';
import type { RestoredFile, RestoreTarget } from '../../engine/contract';
import { say } from './speech';
import { printAnswer, printError, printProgress } from './terminal-output';
import { withEngine } from './with-engine';

export interface UndoFlags {
  resume?: string;
  all?: boolean;
  leave?: string[];
  dryRun?: boolean;
  json?: boolean;
}

const OUTCOMES: Record<RestoredFile['outcome'], string> = {
  restored: 'restored',
  merged: 'restored, keeping later edits',
  removed: 'removed',
  recreated: 'recreated',
  left: "left, since the change may be someone else's",
  conflict: 'has later edits that overlap',
  replaced: 'has been replaced by something else',
  pruned: 'has a checkpoint that is gone',
};

/** `coppice undo` and `coppice redo`. Returns the exit status. */
export function restore(target: RestoreTarget, flags: UndoFlags): Promise<number> {
  return withEngine(async (engine) => {
    const client = engine.connect();
    const start = { folder: resolve('.'), latest: !flags.resume, resume: flags.resume };
    const { sessionId } = await client.call('session/start', start);
    const request = { sessionId, target, withDoubtful: flags.all };
    const preview = await client.call('restore/preview', request);
    const isBlocked = ({ path, outcome }: RestoredFile) =>
      ['conflict', 'replaced', 'pruned'].includes(outcome) &&
      !flags.leave?.some((each) => resolve(each) === resolve(path));
    const blocked = preview.files.filter(isBlocked);
    if (blocked.length > 0 && !flags.dryRun) {
      for (const { path, outcome } of blocked) printError(`${path} ${OUTCOMES[outcome]}.`);
      const confirm =
        blocked.some(({ doubtful }) => doubtful) && !flags.all ? ' --all may help too.' : '';
      throw new CoppiceError(
        'failed',
        `Nothing was changed. --leave FILE goes on without that file.${confirm}`,
      );
    }

    const result = flags.dryRun
      ? preview
      : await client.call('restore/apply', { ...request, leave: flags.leave });
    const { subject, files, caveats } = result;
    if (subject) printProgress(`Turn: ${subject.split('\n')[0]}`);
    if (flags.json) printAnswer(JSON.stringify({ files, caveats }));
    else for (const { path, outcome } of files) printAnswer(`${path}: ${say(OUTCOMES[outcome])}`);
    for (const caveat of caveats) printError(caveat);
    if (files.some(({ outcome }) => outcome === 'left'))
      printProgress('"coppice undo --all" takes those back too.');
    if (files.length === 0) printProgress('No file had to change.');
    const nothingDone = files.every(({ outcome }) => outcome === 'left');
    return nothingDone && files.length + caveats.length > 0 ? 1 : 0;
  });
}
