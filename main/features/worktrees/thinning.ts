// A checkout that is put away gives up what can be made again byte for byte, or by its set-up.
import { createHash } from 'node:crypto';
import { chmod, mkdir, readFile, rm, unlink, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { Records, Worktree } from '../../engine/workspace/worktree-records';
import { writeAtomically } from '../../platform/files/atomic-write';
import {
  filesIn,
  ignoreMissing,
  inBatches,
  infoOf,
  liesBehindLink,
  portableDigestOf,
} from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { onDisk, quotedLines } from '../../platform/git/paths';
import { moveToTrash } from './trash';

const manifest = z.lazy(() =>
  z.object({
    version: z.literal(1),
    /** The files whose bytes were exactly a blob of HEAD. */
    files: z.array(
      z.object({
        path: z.string(),
        blob: z.string(),
        size: z.int(),
        mode: z.int(),
        at: z.number(),
      }),
    ),
    dependencies: z.array(z.string()),
  }),
);
type Manifest = z.infer<typeof manifest>;

const MANIFEST = 'thinned.json';
const BYTES_AT_ONCE = 32 * 2 ** 20;
const INSTALLED = /(^|\/)(node_modules|\.venv)\/$/;
const CACHES = /(^|\/)(__pycache__|node_modules\/\.(cache|tmp|vite[^/]*))\//;

/** `folder` holds the checkout's files in `files`. If this is cut short, less is freed. */
export async function thin(main: Git, records: Records, folder: string, worktree: Worktree) {
  const { kept, prepared } = worktree;
  const root = join(folder, 'files');
  if (!kept?.head) return;
  const files = await unchangedFiles(main, root, kept.head);
  const untouched = await untouchedDependencies(root, prepared);
  const isPlain = untouched.length > 0 && (await isLikeAnother(records, worktree, root, untouched));
  const dependencies = isPlain ? untouched : [];
  const listed: Manifest = { version: 1, files, dependencies };
  await writeAtomically(join(folder, MANIFEST), JSON.stringify(listed));
  for (const path of dependencies) await moveToTrash(join(root, path), dirname(folder));
  await inBatches(files, ({ path }) => unlink(onDisk(root, path)).catch(() => undefined));
}

/** Writes the files again. Returns whether set-up must run for the rest. */
export async function fill(main: Git, folder: string): Promise<boolean> {
  const text = await readFile(join(folder, MANIFEST), 'utf8').catch(ignoreMissing);
  if (text === undefined) return false;
  const { files, dependencies } = manifest.parse(JSON.parse(text));
  for (let next = 0; next < files.length;) {
    const start = next;
    for (let bytes = 0; next < files.length && bytes < BYTES_AT_ONCE;)
      bytes += files[next++]?.size ?? 0;
    await writeFiles(main, join(folder, 'files'), files.slice(start, next));
  }
  return dependencies.length > 0;
}

async function writeFiles(main: Git, root: string, files: Manifest['files']): Promise<void> {
  const input = files.map(({ blob }) => `${blob}\n`).join('');
  let rest = await main.bytes(['cat-file', '--batch=%(objectname)'], { input });
  const contents = files.map((file) => {
    const start = file.blob.length + 1;
    if (rest.toString('latin1', 0, start) !== `${file.blob}\n`)
      throw new PhrasedError(msg`The repository no longer has ${file.path}.`);
    const content = rest.subarray(start, start + file.size);
    rest = rest.subarray(start + file.size + 1);
    return { ...file, content };
  });
  await inBatches(contents, async ({ path, content, mode, at }) => {
    const file = onDisk(root, path);
    // A file that is there is whole, cut off by an earlier try, or written by someone since.
    const found = await infoOf(root, path);
    if (found && !(found.isFile() && (await isStartOf(content, file)))) return;
    await rm(file, { force: true });
    await mkdir(onDisk(dirname(join(root, path))), { recursive: true });
    await writeFile(file, content, { flag: 'wx', mode });
    await chmod(file, mode);
    await utimes(file, at / 1000, at / 1000);
  });
}

async function isStartOf(content: Buffer, file: string | Buffer): Promise<boolean> {
  const start = await readFile(file);
  return start.length < content.length && content.subarray(0, start.length).equals(start);
}

async function unchangedFiles(main: Git, root: string, head: string): Promise<Manifest['files']> {
  const listing = await main.run(['ls-tree', '-r', '-z', head]);
  const isBehindLink = new Map<string, Promise<boolean>>();
  const records = [...listing.matchAll(/(?<=^|\0)100\d+ blob (\w+)\t([^\0]*)/g)];
  const found = await inBatches(records, async ([, blob = '', path = '']) => {
    const info = await infoOf(root, path);
    if (!info?.isFile() || info.nlink > 1 || info.size > BYTES_AT_ONCE) return [];
    if (!isBehindLink.has(dirname(path)))
      isBehindLink.set(dirname(path), liesBehindLink(root, path));
    if (await isBehindLink.get(dirname(path))) return [];
    return [{ path, blob, size: info.size, mode: info.mode & 0o7777, at: info.mtimeMs }];
  });
  const files = found.flat();
  const input = quotedLines(files.map(({ path }) => join(root, path)));
  const ids = await main.lines(['hash-object', '--no-filters', '--stdin-paths'], { input });
  return files.filter(({ blob }, index) => blob === ids[index]);
}

/** All or none: a set-up that installs one again would wipe a patch in another. */
async function untouchedDependencies(root: string, prepared: Worktree['prepared']) {
  const found: string[] = [];
  for (const [folder, madeAt] of Object.entries(prepared ?? {})) {
    if (!INSTALLED.test(folder) || (await liesBehindLink(root, folder))) continue;
    if (!(await infoOf(root, folder.slice(0, -1)))?.isDirectory()) continue;
    const paths = (await filesIn(root, folder)).filter((path) => !CACHES.test(path));
    const infos = await inBatches(paths, (path) => infoOf(root, path));
    // Not the time of change, which moves when another checkout links the same file.
    if (infos.some((info) => info && Math.max(info.mtimeMs, info.birthtimeMs) > madeAt)) return [];
    found.push(folder.slice(0, -1));
  }
  return found;
}

/** An edit made during set-up is as old as the rest. But no other worktree has the same one. */
async function isLikeAnother(
  records: Records,
  worktree: Worktree,
  root: string,
  folders: string[],
) {
  const hash = createHash('sha256');
  for (const folder of folders.toSorted()) {
    const paths = (await filesIn(root, folder)).filter((path) => !CACHES.test(path)).sort();
    const digest = async (path: string) =>
      `${path}\0${await portableDigestOf(join(root, path), worktree.path)}\0`;
    for (const line of await inBatches(paths, digest)) hash.update(line);
  }
  const file = join(records.folder, 'installations', hash.digest('hex'));
  const first = await readFile(file, 'utf8').catch(ignoreMissing);
  if (first === undefined) await writeAtomically(file, String(worktree.createdAt));
  return first !== undefined && first !== String(worktree.createdAt);
}
