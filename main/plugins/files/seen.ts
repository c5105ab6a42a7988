// Which version of each file the agent knows. It is kept in the session's state, one small entry
// for each, so that it lasts through a resume and goes back with a rewind.
import { createHash, subtle } from 'node:crypto';
import type { ToolContext } from '../../core/plugin';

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

/** Throws unless these are the bytes that the agent last read or wrote. */
export async function requireSeen(path: string, bytes: Uint8Array, context: ToolContext) {
  const [known] = await knownOf(path, context);
  if (known === undefined) {
    if (bytes.length === 0) return;
    throw new Error(
      `${path} exists and you have not read it, so it was left alone. Read it first.`,
    );
  }
  if (known !== (await versionOf(bytes))) {
    throw new Error(`${path} has changed since you read it, so it was left alone. Read it again.`);
  }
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
