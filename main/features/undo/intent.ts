// What an undo, a redo or a rewind amounts to in one session's log.
import { CoppiceError } from '../../core/text/phrase';
import type { Checkpoint, Restore } from '../../engine/checkpoints/records';
import type { Entry } from '../../engine/log/entries';
import { FileHistory, withTheirFolders, type Step } from '../../engine/log/file-history';
import type { EntryTree } from '../../engine/log/tree';
import type { Draft } from '../../engine/session/contract';
import type { RestoreTarget } from './contract';
import { cutAt } from './cut';

export interface Intent {
  action: Restore['action'];
  subject: string;
  /** The changes to take back. */
  steps: Step[];
  checkpoints: Checkpoint[];
  /** What cannot be taken back, and should not hold up the next undo. */
  gaps?: Restore['undid'];
  /** The restore entry that the steps come from, for a redo. */
  redid?: string;
  /** The branch that the conversation is to become. */
  branch?: readonly Entry[];
  /** The message that it is rewound to. */
  to?: string;
  draft?: Draft | null;
  /** The user's message that a rewind had returned to the composer, and that is back in `branch`. */
  regainedId?: string;
}

type Rewind = Extract<Entry, { type: 'rewind' }>;

export function intentOf(tree: EntryTree, target: RestoreTarget): Intent {
  const history = new FileHistory(tree.all);
  if (target.type === 'undo') return undoIntent(history, target.path);
  if (target.type === 'redo') return redoIntent(tree, history);

  const entry = tree.get(target.entryId);
  if (entry?.type === 'rewind') return returnIntent(tree, history, entry);
  const { kept, subject, draft } = cutAt(tree.branch, target.entryId);
  const written = [...tree.all];
  const later = written.slice(written.findIndex(({ id }) => id === target.entryId));
  const checkpoints = later.filter((each) => each.type === 'checkpoint');
  return {
    action: 'rewind',
    subject,
    steps: withTheirFolders(history.standing(checkpoints), checkpoints),
    checkpoints,
    branch: kept,
    to: target.entryId,
    draft,
  };
}

function undoIntent(history: FileHistory, path: string | undefined): Intent {
  const turn = history.undoable(path);
  if (!turn) {
    throw path === undefined
      ? CoppiceError.failed`There is no change to undo.`
      : CoppiceError.failed`This session has no change of ${path} to undo.`;
  }
  const { text: subject, checkpoints } = turn;
  if (path === undefined) {
    const steps = withTheirFolders(history.undecided(checkpoints), checkpoints);
    return { action: 'undo', subject, steps, gaps: history.gaps(checkpoints), checkpoints };
  }
  const steps = history.standing(checkpoints).filter((step) => step.path === path);
  return { action: 'undo', subject, steps: withTheirFolders(steps, checkpoints), checkpoints: [] };
}

function redoIntent(tree: EntryTree, history: FileHistory): Intent {
  const latest = tree.branch.findLast(({ type }) => /^(message|rewind|restore)$/.test(type));
  if (latest?.type === 'rewind' && !latest.returned) return returnIntent(tree, history, latest);
  const restore = history.restores.at(-1);
  if (!restore) throw CoppiceError.failed`There is nothing to redo.`;
  return redoOf(restore);
}

/** Takes back a rewind: the conversation, and the files if they went with it. */
function returnIntent(tree: EntryTree, history: FileHistory, rewind: Rewind): Intent {
  const restore = history.restores.find(({ id }) => id === rewind.restoreId);
  const branch = tree.pathTo(rewind.from);
  const first = branch.find(({ id }) => id === rewind.to);
  const isUsers = first?.type === 'message' && first.message.role === 'user';
  return { ...redoOf(restore), branch, regainedId: isUsers ? first.id : undefined };
}

function redoOf(restore: FileHistory['restores'][number] | undefined): Intent {
  const steps = restore?.changes.map((change) => ({ ...change, entryId: restore.id }));
  return { action: 'redo', subject: '', steps: steps ?? [], checkpoints: [], redid: restore?.id };
}
