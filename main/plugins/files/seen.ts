// Which version of each file the agent knows. It is kept in the session's state, one small entry
// for each, so that it lasts through a resume and goes back with a rewind.
import { createHash, subtle } from 'node:crypto';
import type { ToolContext } from '../../core/plugin';
import { firstUnreadLine, unreadKey } from '../../core/text/unread';
import type { Page } from './page';

/** A larger file is hashed on another thread. */
const HASHED_AT_ONCE_BYTES = 500_000;

/** `encoding` is the one that the agent has named. It holds for as long as the agent knows the file. */
export async function remember(
  path: string,
  bytes: Uint8Array,
  context: ToolContext,
  encoding?: string,
) {
  const [key, digest] = await Promise.all([keyOf(path, context), versionOf(bytes)]);
  const version = encoding ? `${digest} ${encoding}` : digest;
  if (context.session.getState(key) !== version) context.session.setState(key, version);
}

/** The encoding that the agent has named for these very bytes, if it has. */
export async function namedEncoding(path: string, bytes: Uint8Array, context: ToolContext) {
  const [digest, encoding] = await knownOf(path, context);
  return encoding && digest === (await versionOf(bytes)) ? encoding : undefined;
}

export type Knowledge = 'current' | 'outdated' | 'none';

/** Whether these are the bytes that the agent last read or wrote. */
export async function knowledgeOf(
  path: string,
  bytes: Uint8Array,
  context: ToolContext,
): Promise<Knowledge> {
  const [known] = await knownOf(path, context);
  if (known === undefined) return bytes.length === 0 ? 'current' : 'none';
  return known === (await versionOf(bytes)) ? 'current' : 'outdated';
}

export function unknownFile(path: string, knowledge: Knowledge, cause = ''): Error {
  return new Error(
    knowledge === 'none'
      ? `${cause}${path} exists and you have not read it, so it was left alone. Read it first.`
      : `${cause}${path} has changed since you read it, so it was left alone. Read it again.`,
  );
}

/** As `remember`, and keeps count of how far the agent has read without a gap. */
export async function rememberPage(
  path: string,
  bytes: Uint8Array,
  { first, next }: Pick<Page, 'first' | 'next'>,
  context: ToolContext,
  encoding?: string,
) {
  const isKnown = (await knowledgeOf(path, bytes, context)) === 'current';
  const unread = isKnown ? await firstUnreadLine(path, context.files, context.session) : 1;
  if (unread !== undefined)
    await setFirstUnreadLine(
      path,
      first > unread ? unread : next && Math.max(next, unread),
      context,
    );
  await remember(path, bytes, context, encoding);
}

/** `undefined` once the agent knows all of the file. */
export async function setFirstUnreadLine(
  path: string,
  line: number | undefined,
  { files, session }: ToolContext,
) {
  if (line !== (await firstUnreadLine(path, files, session)))
    session.setState(await unreadKey(path, files), line ?? null);
}

async function knownOf(path: string, context: ToolContext): Promise<string[]> {
  const known = context.session.getState(await keyOf(path, context));
  return typeof known === 'string' ? known.split(/ (.*)/) : [];
}

async function keyOf(path: string, { files }: ToolContext): Promise<string> {
  return `files.seen:${await files.realPath(path)}`;
}

/** By content: a time stamp misses a quick save, and moves when nothing has changed. */
async function versionOf(bytes: Uint8Array): Promise<string> {
  const digest =
    bytes.length < HASHED_AT_ONCE_BYTES
      ? createHash('sha256').update(bytes).digest()
      : Buffer.from(await subtle.digest('SHA-256', bytes));
  return digest.toString('base64url', 0, 12);
}
