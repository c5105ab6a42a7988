// Which version of each file the agent knows. It is kept in the session's state, one small entry
// for each, so that it lasts through a resume and goes back with a rewind.
import { createHash, subtle } from 'node:crypto';
import type { ToolContext } from '../../core/plugin';

/** A larger file is hashed on another thread. */
const HASHED_AT_ONCE_BYTES = 500_000;

export async function remember(path: string, bytes: Uint8Array, context: ToolContext) {
  const [key, version] = await Promise.all([keyOf(path, context), versionOf(bytes)]);
  if (context.session.getState(key) !== version) context.session.setState(key, version);
}

/** Throws unless these are the bytes that the agent last read or wrote. */
export async function requireSeen(path: string, bytes: Uint8Array, context: ToolContext) {
  const known = context.session.getState(await keyOf(path, context));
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
