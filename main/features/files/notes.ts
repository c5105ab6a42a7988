// Tells each agent of a folder what the user has done to its files, with its next request.
import { noteMessage } from '../../core/messages';
import type { OwnEdit } from '../../engine/checkpoints/own-edits';
import { listed } from '../../engine/session/checkpointing/shortfalls';
import type { Session } from '../../engine/session/session';
import { isInside } from '../../platform/files/real-path';
import { nameIn } from './paths';

/** Holds the time of the latest edit that has been dealt with. */
const TOLD_KEY = 'coppice.edits';

export async function tellOfEdits({ journal, checkpoints, workspace }: Session): Promise<void> {
  // An agent that has yet to look at anything has nothing to relearn.
  const begun = journal.log.branch.find(({ type }) => type === 'message')?.at;
  if (begun === undefined) return;
  const told = journal.projection.state.get(TOLD_KEY);
  const since = typeof told === 'number' ? told + 1 : begun;
  const all = await checkpoints.ownEdits.since(since).catch(() => []);
  const latest = all.at(-1);
  if (!latest) return;
  const { cwd, checkout } = workspace;
  const edits = all.filter(({ paths }) =>
    paths.some((path) => isInside(checkout?.path ?? cwd, path)),
  );
  if (edits.length > 0)
    journal.append({ type: 'message', message: noteMessage(noteOf(edits, cwd)) });
  journal.append({ type: 'state', key: TOLD_KEY, value: latest.at });
}

function noteOf(edits: OwnEdit[], cwd: string): string {
  const byAction = new Map<string, Set<string>>();
  for (const { action, paths } of edits) {
    const names = paths.map((path) => nameIn(cwd, path)).join(' to ');
    byAction.set(action, (byAction.get(action) ?? new Set<string>()).add(names));
  }
  const deeds = [...byAction].map(([action, names]) => `${action} ${String(listed([...names]))}`);
  return `The user ${deeds.join('; ')}. Keep their changes, and read before you edit.`;
}
