import { resolve } from 'node:path';
import type { RestoredFile, RestoreTarget } from '../../contract';
import { CoppiceError } from '../../core/errors';
import { say } from './speech';
import { printAnswer, printError, printProgress } from './terminal-output';
import { withEngine } from './with-engine';

export interface UndoFlags {
  resume?: string;
  all?: boolean;
  keep?: boolean;
  leave?: string[];
  dryRun?: boolean;
  json?: boolean;
}

const OUTCOMES: Record<RestoredFile['outcome'], string> = {
  restored: 'restored',
  merged: 'restored, keeping later edits',
  removed: 'removed',
  recreated: 'recreated',
  left: 'left, as you asked',
  conflict: 'has later edits that overlap',
  replaced: 'has been replaced by something else',
  pruned: 'has a checkpoint that is gone',
};
const IN_DOUBT = "left, since the change may be someone else's";
const PARTLY = "restored, but for a change that may be someone else's";
const MOST_NAMED = 10;

const isBlocked = ({ outcome }: RestoredFile) =>
  ['conflict', 'replaced', 'pruned'].includes(outcome);
const isInDoubt = ({ outcome, doubtful, partly }: RestoredFile) =>
  partly ?? (outcome === 'left' && doubtful);

/** `coppice undo` and `coppice redo`. The exit status is 1 if any part of the turn stays. */
export function restore(target: RestoreTarget, flags: UndoFlags): Promise<number> {
  return withEngine(async (engine) => {
    const client = engine.connect();
    const start = { folder: resolve('.'), latest: !flags.resume, resume: flags.resume };
    const { sessionId } = await client.call('session/start', start);
    const request = { sessionId, target, withDoubtful: flags.all, leave: flags.leave };
    const preview = await client.call('restore/preview', request);
    const blocked = preview.files.filter(isBlocked);
    if (blocked.length > 0 && !flags.dryRun) {
      for (const { path, outcome } of blocked) printError(`${path} ${OUTCOMES[outcome]}.`);
      const confirm = !flags.all && preview.files.some(isInDoubt) ? ' --all may help too.' : '';
      throw new CoppiceError(
        'failed',
        `Nothing was changed. --leave FILE goes on without that file.${confirm}`,
      );
    }

    const { subject, files, caveats, queued } = flags.dryRun
      ? { ...preview, queued: [] }
      : await client.call('restore/apply', { ...request, keepDoubtful: flags.keep });
    if (subject) printProgress(`Turn: ${subject.split('\n')[0]}`);
    if (flags.json) printAnswer(JSON.stringify({ files, caveats }));
    else
      for (const file of files) printAnswer(`${file.path}: ${say(wordsFor(file))}${modesOf(file)}`);
    for (const caveat of caveats) printError(caveat);
    // There is no composer for them to return to.
    for (const { text } of queued) printProgress(`This queued message was not sent: ${text}`);
    if (files.length === 0) printProgress('No file had to change.');

    const left = files.filter((file) => file.outcome === 'left' || file.partly || isBlocked(file));
    const names = left.slice(0, MOST_NAMED).map(({ path }) => path);
    if (left.length > MOST_NAMED) names.push('…');
    if (left.length > 0) printError(`Part of the turn stays: ${names.join(', ')}`);
    if (files.some(isInDoubt) && !flags.keep) {
      printProgress(
        '"coppice undo --all" takes back what is in doubt too. "coppice undo --keep" keeps it.',
      );
    }
    return left.length + caveats.length > 0 ? 1 : 0;
  });
}

function wordsFor(file: RestoredFile): string {
  return file.partly ? PARTLY : isInDoubt(file) ? IN_DOUBT : OUTCOMES[file.outcome];
}

function modesOf({ permissions }: RestoredFile): string {
  return permissions ? ` (${permissions.from} → ${permissions.to})` : '';
}
