import { subtle } from 'node:crypto';
import { constants } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { imageTypeOf } from '../../core/text/images';
import { CoppiceError } from '../../core/text/phrase';
import type { DecodedText } from '../../core/tools';
import type { Workspace } from '../../engine/workspace/workspace';
import { createFileAccess } from '../../platform/files/access';
import { encodingsIn } from '../../platform/files/declared-encodings';
import { asBuffer } from '../../platform/files/encoding';
import { ignoreMissing, succeeds } from '../../platform/files/entries';
import { readRealFile } from '../../platform/files/real-file';
import { realDestination } from '../../platform/files/real-path';
import { onDisk } from '../../platform/git/paths';
import type { FileContent, TextContent } from './contract';
import { lineEndsOf, withLineFeeds } from './line-ends';
import { nameIn, within } from './paths';

export const LARGEST_TEXT_MB = 5;
const LARGEST_IMAGE_MB = 16;
const MARK = /^(efbbbf|fffe|feff|0000feff)/;

/** The user's own: no rule hides a file, and no secret is masked. */
export function filesOf(workspace: Workspace, signal = new AbortController().signal) {
  const mayRead = () => Promise.resolve(true);
  return createFileAccess({
    cwd: workspace.cwd,
    signal,
    mayRead,
    encodingsOf: encodingsIn(workspace),
  });
}

export async function read(
  workspace: Workspace,
  given: string,
  encoding?: string,
): Promise<FileContent> {
  const path = within(workspace.cwd, given);
  const real = await realDestination(path);
  const content = await contentAt(workspace, real, encoding);
  return real === path ? content : { ...content, leadsTo: nameIn(workspace.cwd, real) };
}

async function contentAt(
  workspace: Workspace,
  path: string,
  encoding?: string,
): Promise<FileContent> {
  const info = await stat(onDisk(path)).catch(ignoreMissing);
  if (!info?.isFile()) return { kind: info ? 'other' : 'missing' };
  const limit = LARGEST_IMAGE_MB * 2 ** 20;
  if (info.size > limit) return { kind: 'huge', size: info.size };
  // Another program may replace the file at the very moment.
  const bytes = (await readRealFile(path, limit)) ?? (await readRealFile(path, limit));
  if (!bytes) throw CoppiceError.failed`${nameIn(workspace.cwd, path)} keeps changing. Try again.`;
  const size = bytes.length;
  const mediaType = imageTypeOf(bytes);
  if (mediaType) return { kind: 'image', size, mediaType, data: bytes.toString('base64') };
  if (size > LARGEST_TEXT_MB * 2 ** 20) return { kind: 'huge', size };
  const decoded = await filesOf(workspace).decode(bytes, { path, encoding });
  if (!decoded) return { kind: 'binary', size };
  return { ...(await describe(path, bytes, decoded)), text: withLineFeeds(decoded.text) };
}

export async function describe(
  path: string,
  bytes: Uint8Array,
  { text, encoding, isUnsure }: DecodedText,
): Promise<Omit<TextContent, 'text'>> {
  const isMarked = MARK.test(asBuffer(bytes).toString('hex', 0, 4));
  return {
    kind: 'text',
    version: await versionOf(bytes, text),
    encoding: isMarked ? `${encoding}-BOM` : encoding,
    isUnsure,
    lineEnds: lineEndsOf(text),
    isReadOnly: !path.isWellFormed() || !(await succeeds(access(path, constants.W_OK))),
  };
}

/** By content: a time stamp misses a quick write, and moves when nothing has changed. */
export async function versionOf(bytes: Uint8Array, text: string): Promise<string> {
  const digest = await subtle.digest('SHA-256', Buffer.concat([bytes, Buffer.from(text)]));
  return Buffer.from(digest).toString('base64url');
}
