import type { Client, RestoredFile, RestoreTarget } from '../../contract';
import { CoppiceError, msg, type Words } from '../../core/text/phrase';
import { say } from '../speech';
import { inProject } from './subcommands';
import { printAnswer, printError, printProgress } from './terminal-output';

export interface UndoFlags {
  resume?: string;
  all?: boolean;
  keep?: boolean;
  leave?: string[];
  dryRun?: boolean;
  json?: boolean;
}

const OUTCOMES: Record<RestoredFile['outcome'], Words> = {
  restored: msg`restored`,
  merged: msg`restored, keeping later edits`,
  removed: msg`removed`,
  recreated: msg`recreated`,
  left: msg`left, as you asked`,
  conflict: msg`has later edits that overlap`,
  replaced: msg`has been replaced by something else`,
  pruned: msg`has a checkpoint that is gone`,
};
const IN_DOUBT = msg`left, since the change may be someone else's`;
const PARTLY = msg`restored, but for a change that may be someone else's`;
const MOST_NAMED = 10;
const TERMINAL = { printAnswer, printError, printProgress };

const isBlocked = ({ outcome }: RestoredFile) =>
  ['conflict', 'replaced', 'pruned'].includes(outcome);
const isInDoubt = ({ outcome, doubtful, partly }: RestoredFile) =>
  partly ?? (outcome === 'left' && doubtful);

/** `coppice undo` and `coppice redo`. The exit status is 1 if any part of the turn stays. */
export function restore(target: RestoreTarget, flags: UndoFlags): Promise<number> {
  return inProject({}, async (client, folder) => {
    const start = { folder, latest: !flags.resume, resume: flags.resume };
    const { sessionId } = await client.call('session/start', start);
    return restoreIn(client, { sessionId, target }, flags, TERMINAL);
  });
}

/** Returns the exit status. */
export async function restoreIn(
  client: Client,
  { sessionId, target }: { sessionId: string; target: RestoreTarget },
  flags: UndoFlags,
  { printAnswer, printError, printProgress }: typeof TERMINAL,
): Promise<number> {
  const request = { sessionId, target, withDoubtful: flags.all, leave: flags.leave };
  const preview = await client.call('restore/preview', request);
  const blocked = preview.files.filter(isBlocked);
  if (blocked.length > 0 && !flags.dryRun) {
    for (const { path, outcome } of blocked) printError(msg`${path} ${OUTCOMES[outcome]}.`);
    const confirm = !flags.all && preview.files.some(isInDoubt) ? msg` --all may help too.` : '';
    throw CoppiceError.failed`Nothing was changed. --leave FILE goes on without that file.${confirm}`;
  }

  const { subject, files, caveats, queued } = flags.dryRun
    ? { ...preview, queued: [] }
    : await client.call('restore/apply', { ...request, keepDoubtful: flags.keep });
  if (subject) printProgress(msg`Turn: ${subject.split('\n')[0]}`);
  if (flags.json) printAnswer(JSON.stringify({ files, caveats }));
  else
    for (const file of files) printAnswer(`${file.path}: ${say(wordsFor(file))}${modesOf(file)}`);
  for (const caveat of caveats) printError(caveat);
  // There is no composer for them to return to.
  for (const { text } of queued) printProgress(msg`This queued message was not sent: ${text}`);
  if (files.length === 0) printProgress(msg`No file had to change.`);

  const left = files.filter((file) => file.outcome === 'left' || file.partly || isBlocked(file));
  const names = left.slice(0, MOST_NAMED).map(({ path }) => path);
  if (left.length > MOST_NAMED) names.push('…');
  if (left.length > 0) printError(msg`Part of the turn stays: ${names.join(', ')}`);
  if (files.some(isInDoubt) && !flags.keep) {
    printProgress(
      msg`"coppice undo --all" takes back what is in doubt too. "coppice undo --keep" keeps it.`,
    );
  }
  return left.length + caveats.length > 0 ? 1 : 0;
}

function wordsFor(file: RestoredFile): Words {
  return file.partly ? PARTLY : isInDoubt(file) ? IN_DOUBT : OUTCOMES[file.outcome];
}

function modesOf({ permissions }: RestoredFile): string {
  return permissions ? ` (${permissions.from} → ${permissions.to})` : '';
}
