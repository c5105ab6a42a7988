// Writes another agent's session as a log of Coppice's own.
import { createHash } from 'node:crypto';
import { appendFile, mkdir, open, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { noteMessage, textOf } from '../../../core/messages';
import { asTitle, gistOf } from '../../../core/text/gist';
import { msg, PhrasedError, sentences } from '../../../core/text/phrase';
import { OWNER } from '../../../engine/api/routes';
import {
  LOG_VERSION,
  parseEntry,
  type Entry,
  type EntryBody,
  type Header,
} from '../../../engine/log/entries';
import { changeLabel } from '../../../engine/log/labels';
import { readEdge } from '../../../engine/log/log';
import { tryLock } from '../../../platform/files/lock';
import { renamePatiently } from '../../../platform/files/rename';
import { encoded } from '../../../platform/phrases';
import { knownKeys } from '../../../platform/secrets/known-keys';
import { blockTokens, textTokens } from '../../../providers/tokens';
import { markOf } from '../../board';
import { fieldsOf } from '../candidate';
import { Conversation, objectsIn, type Original } from './conversation';

export interface Copy {
  original: Original;
  /** The size of the original. */
  bytes: number;
  /** When that was last written to. */
  changedAt: number;
  id: string;
  cwd: string;
  path: string;
}

/** The last entry of a copy that nobody has gone on with. Its value has the size of the original. */
const IMPORTED_KEY = 'coppice.imported';
const WRITTEN_AT_ONCE = 2 ** 20;

/** Whether the original has grown, and the copy is still as it was made. */
export async function isBehind({ path, bytes }: Copy): Promise<boolean> {
  const last = parseEntry((await readEdge(path, 'end', 4096)).findLast(Boolean) ?? '');
  return (
    last?.type === 'state' && last.key === IMPORTED_KEY && fieldsOf(last.value).bytes !== bytes
  );
}

/** Other processes see all of the log, or none. */
export async function writeCopy(copy: Copy, signal: AbortSignal): Promise<void> {
  const { path, id, cwd } = copy;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.importing`;
  const file = await open(draft, 'w', 0o600);
  try {
    let waiting = '';
    let hasHeader = false;
    const lastAt = await convert(copy, signal, async (entry) => {
      const header: Header = {
        type: 'session',
        version: LOG_VERSION,
        id,
        createdAt: entry.at,
        cwd,
      };
      waiting += (hasHeader ? '' : lineOf(header)) + lineOf(entry);
      hasHeader = true;
      if (waiting.length < WRITTEN_AT_ONCE) return;
      await file.appendFile(waiting);
      waiting = '';
    });
    await file.appendFile(waiting);
    await file.close();
    await keepOffBoard(path, lastAt);
    await renamePatiently(draft, path);
  } finally {
    await file.close();
    await rm(draft, { force: true });
  }
}

/** An entry's id follows from all up to it, so what the copy lacks is told by its ids. */
export async function extendCopy(copy: Copy, signal: AbortSignal): Promise<void> {
  const { path } = copy;
  const unlock = await tryLock(path);
  if (!unlock) throw new PhrasedError(msg`it is in use`);
  try {
    if (!(await isBehind(copy))) return;
    const known = new Set<unknown>();
    for await (const { line } of objectsIn(path, signal)) known.add(line.id);
    const fresh: string[] = [];
    const lastAt = await convert(
      copy,
      signal,
      (entry) => void (known.has(entry.id) || fresh.push(lineOf(entry))),
    );
    await appendFile(path, fresh.join(''));
    await keepOffBoard(path, lastAt);
  } finally {
    await unlock();
  }
}

/** Returns the time of the last message. */
async function convert(
  copy: Copy,
  signal: AbortSignal,
  write: (entry: Entry) => Promise<void> | void,
): Promise<number> {
  const { original, bytes, changedAt } = copy;
  const { from } = original;
  let parentId = null as string | null;
  let [at, tokens] = [changedAt, 0];
  const add = async (given: EntryBody) => {
    const body = knownKeys.maskAll(given);
    const id = createHash('sha256')
      .update(JSON.stringify([parentId, body]))
      .digest('hex')
      .slice(0, 16);
    await write(Object.assign({ type: body.type, id, parentId, at }, body));
    parentId = id;
  };
  const titled = (text: string) => {
    const task = gistOf(knownKeys.mask(text)) || from;
    return { type: 'title', title: asTitle(task), task } as const;
  };
  const conversation = new Conversation(async (step) => {
    at = step.at || at;
    if (parentId === null)
      await add(titled('message' in step ? textOf(step.message.content) : step.summary));
    if ('summary' in step) {
      const { summary, kept } = step;
      const sizes = { tokensBefore: tokens, tokensAfter: (tokens = textTokens(summary)) };
      return add({
        type: 'compaction',
        kept,
        content: noteMessage(summary).content,
        summary,
        ...sizes,
      });
    }
    const { message } = step;
    for (const block of message.content) tokens += blockTokens(block);
    return add({
      type: 'message',
      message,
      ...(message.role === 'user' && { author: OWNER.name }),
    });
  });
  const title = (await original.read(conversation, signal))?.replace(/\s+/g, ' ').trim();
  await conversation.flush();
  if (parentId === null) throw new PhrasedError(msg`it holds no conversation`);
  const note = `The conversation so far was held in ${from}, whose tools you do not have. Use your own, and read a file before you edit it.`;
  await add({ type: 'message', message: noteMessage(note) });
  await add({ type: 'run_end', cause: 'done' });
  const lost =
    conversation.damaged > 0 &&
    msg`Lines of its file that could not be read: ${conversation.damaged}.`;
  await add({
    type: 'notice',
    level: lost ? 'warning' : 'info',
    text: sentences(msg`Imported from ${from}. Undo does not reach the turns above.`, lost),
  });
  if (title)
    await add({ type: 'title', title: knownKeys.mask(title).slice(0, 200).toWellFormed() });
  await add({ type: 'state', key: IMPORTED_KEY, value: { from, id: original.id, bytes } });
  return at;
}

/** There is nothing in it to review, until the user goes on with it. */
function keepOffBoard(path: string, updatedAt: number): Promise<void> {
  return changeLabel(path, { dismissed: markOf({ updatedAt }, { state: 'done' }) });
}

function lineOf(value: Header | Entry): string {
  return `${JSON.stringify(encoded(value))}\n`;
}
