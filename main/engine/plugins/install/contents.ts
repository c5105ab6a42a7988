// Brings a plugin's files into a folder, within limits and without running any of them.
import { copyFile, lstat, mkdir, readdir, stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { CoppiceError } from '../../../core/text/phrase';
import { ignoreMissing } from '../../../platform/files/entries';
import type { Git } from '../../../platform/git/git';
import type { NpmRegistry } from './npm-registry';
import type { Source } from './sources';

export interface PackedFile {
  /** With forward slashes. */
  path: string;
  size: number;
}

const MOST_FILES = 2000;
const LARGEST_MB = 50;
const DEEPEST = 20;
const CLONE_TIMEOUT_MS = 120_000;
/** `.npmrc` could have npm run a program. */
const LEFT_OUT = /^(\.git|node_modules|\.npmrc|\.env|\.DS_Store|\.coppice-source\.json)$/i;

const tooLarge = () =>
  CoppiceError.failed`A plugin holds at most ${MOST_FILES} files and ${LARGEST_MB} MB, ${DEEPEST} folders deep.`;

/** `scratch` is an empty folder. Returns the plugin's own, which is inside it. */
export async function fetchContents(
  source: Source,
  scratch: string,
  { git, registry }: { git: Git; registry: NpmRegistry },
): Promise<{ folder: string; files: PackedFile[] }> {
  const [folder, raw] = [join(scratch, 'plugin'), join(scratch, 'raw')];
  await Promise.all([mkdir(folder), mkdir(raw)]);
  if (source.type === 'npm') await unpack(await registry.tarball(source.name, source.wanted), raw);
  else if (source.type === 'git') {
    const branch = source.ref ? ['--branch', source.ref] : [];
    const clone = ['clone', '--quiet', '--depth=1', ...branch, '--', source.url, raw];
    await git.at(scratch).asUser.run(clone, { timeoutMs: CLONE_TIMEOUT_MS });
  } else {
    const info = await stat(source.path).catch(ignoreMissing);
    if (!info) throw CoppiceError.notFound`There is no ${source.path}.`;
    if (info.size > LARGEST_MB * 2 ** 20) throw tooLarge();
    if (info.isFile()) await copyFile(source.path, join(raw, `index${extname(source.path)}`));
    else return copied(source.path, folder);
  }
  return copied(raw, folder);
}

async function copied(from: string, folder: string) {
  const files = await filesIn(from);
  for (const { path } of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await copyFile(join(from, path), join(folder, path));
  }
  return { folder, files };
}

/** Links are left out: what they lead to is not what would be shown. */
export async function filesIn(root: string): Promise<PackedFile[]> {
  const files: PackedFile[] = [];
  let [bytes, entries] = [0, 0];
  async function walk(parts: string[]): Promise<void> {
    for (const name of (await readdir(join(root, ...parts))).sort()) {
      if (LEFT_OUT.test(name)) continue;
      const info = await lstat(join(root, ...parts, name));
      bytes += info.isFile() ? info.size : 0;
      const isOver = ++entries > MOST_FILES || bytes > LARGEST_MB * 2 ** 20;
      if (isOver || parts.length > DEEPEST) throw tooLarge();
      if (info.isDirectory()) await walk([...parts, name]);
      else if (info.isFile()) files.push({ path: [...parts, name].join('/'), size: info.size });
    }
  }
  await walk([]);
  return files;
}

async function unpack(tarball: Buffer, folder: string): Promise<void> {
  const { extract } = await import('tar');
  let [bytes, entries] = [0, 0];
  const isOver = () => entries > MOST_FILES || bytes > LARGEST_MB * 2 ** 20;
  const extractor = extract({
    cwd: folder,
    strip: 1,
    strict: true,
    preserveOwner: false,
    filter(path, entry) {
      [bytes, entries] = [bytes + entry.size, entries + 1];
      return (
        !isOver() && 'type' in entry && entry.type === 'File' && !LEFT_OUT.test(basename(path))
      );
    },
  });
  await pipeline(Readable.from([tarball]), extractor as unknown as NodeJS.WritableStream);
  if (isOver()) throw tooLarge();
}
