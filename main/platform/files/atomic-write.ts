import { randomBytes } from 'node:crypto';
import { access, constants, mkdir, open, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { msg, PhrasedError, wordsOf } from '../../core/text/phrase';
import { copyAttributes } from './attributes';
import { codeOf, ignoreMissing } from './entries';
import { realDestination } from './real-path';
import { copyPatiently, renamePatiently } from './rename';
import { writeInPlace } from './write-in-place';

/** A closed folder, another owner, a file that is mounted, or one that is open on Windows. */
const NOT_REPLACEABLE = /^(EACCES|EPERM|EBUSY|EXDEV|EROFS|EINVAL)$/;
/** A program may keep a file open for hours, and every write to it waits this long. */
const BEFORE_WRITING_IN_PLACE = { patienceMs: 1000 };

interface Replaced {
  path: string;
  uid: number;
  gid: number;
}

/** The last write that is under way or waiting, for each file. */
const writes = new Map<string, Promise<unknown>>();

/**
 * Replaces a file as a whole or not at all. It keeps its symbolic and hard links, its owner, its
 * extended attributes and, unless one is given, its mode. `confirm` runs at the last moment, and
 * may throw to call it off.
 */
export async function writeAtomically(
  path: string,
  content: string | Uint8Array,
  mode?: number,
  confirm: () => Promise<void> = () => Promise.resolve(),
): Promise<void> {
  const target = await realDestination(path);
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  const start = () => write(target, bytes, mode, confirm);
  const writing = writes.get(target)?.then(start, start) ?? start();
  writes.set(target, writing);
  try {
    await writing;
  } finally {
    if (writes.get(target) === writing) writes.delete(target);
  }
}

async function write(
  path: string,
  content: Uint8Array,
  mode: number | undefined,
  confirm: () => Promise<void>,
): Promise<void> {
  const existing = await stat(path).catch(ignoreMissing);
  if (existing && !existing.isFile()) throw new PhrasedError(msg`${path} is not a regular file.`);
  // A rename would replace even a file that was made read-only on purpose.
  if (existing) await access(path, constants.W_OK);
  else await mkdir(dirname(path), { recursive: true });
  if (existing && existing.nlink > 1) return writeInPlace(path, content, mode, confirm);

  const temporary = join(dirname(path), `.coppice-${randomBytes(6).toString('hex')}.tmp`);
  try {
    await create(temporary, content, mode ?? existing?.mode, existing && { ...existing, path });
    await renamePatiently(temporary, path, { confirm, ...(existing && BEFORE_WRITING_IN_PLACE) });
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    if (!existing || !NOT_REPLACEABLE.test(codeOf(error) ?? '')) throw error;
    return writeInPlace(path, content, mode, confirm);
  }
  // Windows and some network file systems cannot do this, and the file is written all the same.
  await syncFolder(dirname(path)).catch(() => undefined);
}

async function create(path: string, content: Uint8Array, mode?: number, old?: Replaced) {
  // Only a copy gets the named streams of a file on Windows.
  const isCopy = old && process.platform === 'win32';
  if (isCopy) await copyPatiently(old.path, path, BEFORE_WRITING_IN_PLACE);
  const file = await open(path, isCopy ? 'r+' : 'wx', mode);
  try {
    if (isCopy) await file.truncate();
    await file.writeFile(content);
    const { uid, gid } = await file.stat();
    if (old && (old.uid !== uid || old.gid !== gid)) await file.chown(old.uid, old.gid);
    if (old) await copyAttributes(old.path, path).catch(asNotReplaceable);
    // The mode given to `open` is narrowed by the umask, and `chown` clears the set-id bits.
    if (mode !== undefined) await file.chmod(mode);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Written in place, a file keeps what a new one could not be given. */
function asNotReplaceable(cause: unknown): never {
  throw Object.assign(new PhrasedError(wordsOf(cause), { cause }), { code: 'EPERM' });
}

/** Makes a rename last through a power cut. */
async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, 'r');
  await folder.sync().finally(() => folder.close());
}
