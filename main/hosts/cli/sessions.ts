import { resolve } from 'node:path';
import type { Client, Deletion } from '../../contract';
import { CoppiceError, msg, wordsOf, type Words } from '../../core/text/phrase';
import { codeOf } from '../../platform/files/entries';
import { dateAndTime, say } from '../speech';
import { callOnce, consents, inProject } from './subcommands';
import { printable, printAnswer, printOutcome, printProgress } from './terminal-output';

export async function list(flags: { json?: boolean; archived?: boolean }): Promise<void> {
  const [all, standings] = await inProject({}, (client, folder) =>
    Promise.all([
      client.call('session/list', { folder }),
      client.call('board/standings', { folder }),
    ]),
  );
  const sessions = all.filter(({ archived }) => archived === (flags.archived ?? false));
  const withStanding = (session: (typeof all)[number]) => {
    const { state, column, label, next } = standings[session.id] ?? {};
    return { ...session, standing: { state, column, label, next } };
  };
  if (flags.json) return printAnswer(JSON.stringify(sessions.map(withStanding)));
  for (const { id, updatedAt, title, standing } of sessions.map(withStanding))
    printAnswer(
      `${id.slice(0, 8)}  ${dateAndTime(updatedAt)}  ${title}  (${say(standing.label ?? '')})`,
    );
  const others = all.length - sessions.length;
  if (all.length === 0) printProgress(msg`This project has no sessions yet.`);
  else if (flags.archived && sessions.length === 0) printProgress(msg`No session is archived.`);
  else if (!flags.archived && others > 0) printProgress(msg`--archived lists ${others} more.`);
}

export function printMarkdown(prefix: string): Promise<void> {
  return withSession(prefix, async (client, sessionId) => {
    const { head, parts } = await client.call('history/export', { sessionId });
    if (!(await write(head))) return;
    for (const part of parts)
      if (!(await write(await client.call('history/exportPart', { sessionId, ...part })))) return;
  });
}

export function rename(prefix: string, words: string[], { byModel = false }): Promise<void> {
  if (byModel === words.length > 0) throw CoppiceError.usage`Give either a title or --by-model.`;
  return withSession(prefix, async (client, sessionId) => {
    const title = byModel
      ? await client.call('history/suggestTitle', { sessionId })
      : words.join(' ');
    printAnswer(await client.call('history/rename', { sessionId, title }));
  });
}

export function archive(prefix: string, archived: boolean): Promise<void> {
  return withSession(prefix, async (client, sessionId) => {
    await client.call('history/archive', { sessionId, archived });
    const id = sessionId.slice(0, 8);
    printProgress(archived ? msg`${id} is archived.` : msg`${id} is no longer archived.`);
  });
}

export function remove(prefix: string, { yes = false }): Promise<void> {
  return withSession(prefix, async (client, sessionId) => {
    const { title, obstacle, worktree } = await client.call('history/deletion', { sessionId });
    const id = sessionId.slice(0, 8);
    if (obstacle) throw CoppiceError.failed`${id} "${title}" cannot be deleted. ${obstacle}`;
    if (worktree) printProgress(fateOf(worktree));
    if (!(await consents(msg`Delete ${id} "${title}" and its saved output for good?`, yes)))
      throw CoppiceError.failed`Nothing was deleted.`;
    await client.call('history/delete', { sessionId });
    printProgress(msg`Deleted ${id} "${title}".`);
  });
}

export async function prune({ dryRun = false, json = false }): Promise<void> {
  const params = { folder: resolve('.'), dryRun };
  const { hasLimit, deleted, kept } = await callOnce('history/prune', params);
  if (!hasLimit) printProgress(msg`Neither history.keepDays nor history.keepSessions is set.`);
  if (json) return printAnswer(JSON.stringify({ deleted, kept }));
  for (const { id, title } of deleted)
    printOutcome(
      dryRun
        ? msg`Would delete ${id.slice(0, 8)}  ${title}`
        : msg`Deleted ${id.slice(0, 8)}  ${title}`,
    );
  for (const { id, title, reason } of kept)
    printOutcome(msg`Kept ${id.slice(0, 8)}  ${title}  (${reason})`);
  if (deleted.length === 0) printProgress(msg`There is nothing to delete.`);
}

function withSession(prefix: string, work: (client: Client, sessionId: string) => Promise<void>) {
  return inProject({}, async (client, folder) => {
    const { sessionId } = await client.call('history/identify', { folder, prefix });
    await work(client, sessionId);
  });
}

function fateOf({ name, holdsWork }: NonNullable<Deletion['worktree']>): Words {
  return holdsWork
    ? msg`Its worktree ${name} stays, with work that has not landed.`
    : msg`Its worktree ${name} stays. "coppice worktree remove ${name}" removes it.`;
}

/** Waits for a slow reader. Returns whether there still is one. */
async function write(text: string): Promise<boolean> {
  const { stdout } = process;
  const error = await new Promise((written) =>
    stdout.write(stdout.isTTY ? printable(text) : text, written),
  );
  if (!error || codeOf(error) === 'EPIPE') return !error;
  throw CoppiceError.failed`The export is incomplete (${wordsOf(error)}).`;
}
