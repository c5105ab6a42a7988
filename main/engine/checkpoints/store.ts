// A git directory of our own over the user's files. Their index, HEAD, config and hooks play no part.
import { createHash, randomUUID } from 'node:crypto';
import {
  appendFile,
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  rm,
  stat,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { Environment, Home } from '../../platform/config/home';
import { writeAtomically } from '../../platform/files/atomic-write';
import { ignoreMissing } from '../../platform/files/entries';
import { renamePatiently } from '../../platform/files/rename';
import { decodePath } from '../../platform/git/paths';
import { spawnGit, type GitOptions } from '../../platform/git/spawn';
import { LargeFiles, largeIdOf } from './large-files';
import { fileAt } from './names';
import type { FileVersion } from './records';

/** A larger file is kept among the `LargeFiles`. */
export const LARGEST_BLOB_BYTES = 32 * 2 ** 20;
export const NO_COMMIT = 'ref: refs/heads/none\n';

// Outranks every .gitattributes, so that bytes are stored as they are and no filter runs.
const ATTRIBUTES = '* -text !eol -filter -ident -working-tree-encoding !diff\n';

const CONFIG = `[core]
repositoryformatversion = 0
autocrlf = false
filemode = ${process.platform !== 'win32'}
longpaths = true
compression = 1
splitIndex = true
logAllRefUpdates = false
[splitIndex]
sharedIndexExpire = now
[user]
name = Coppice
email = checkpoints@coppice.invalid
[gc]
auto = 0
worktreePruneExpire = never
`;

export function storeFolder(home: Home, projectId: string): string {
  return join(home.projectFolder(projectId), 'checkpoints');
}

/** The workspaces of a project share its objects, and each has an index of its own. */
export class Store {
  /** This workspace's index and latest snapshot. */
  readonly gitFolder: string;
  readonly large: LargeFiles;
  readonly #environment: Environment;
  readonly #kept = new Set<string>();

  constructor(
    readonly folder: string,
    readonly cwd: string,
    environment: Environment,
  ) {
    const name = createHash('sha256').update(cwd).digest('hex').slice(0, 16);
    this.gitFolder = join(folder, 'worktrees', name);
    this.large = new LargeFiles(join(folder, 'large'), async () => new Set(await this.keptIds()));
    this.#environment = {
      ...Object.fromEntries(
        Object.entries(environment).filter(([name]) => !name.startsWith('GIT_')),
      ),
      GIT_DIR: this.gitFolder,
      GIT_WORK_TREE: cwd,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: join(folder, 'config'),
      GIT_LITERAL_PATHSPECS: '1',
    };
  }

  /** Holds the patterns that are in no `.gitignore`. */
  get excludesFile(): string {
    return join(this.gitFolder, 'excludes');
  }

  /** The options with which git ignores what the user's git would. */
  get ignoring(): string[] {
    return ['-c', `core.excludesFile=${this.excludesFile}`];
  }

  async bytes(args: string[], options: GitOptions = {}): Promise<Buffer> {
    await this.prepare();
    return spawnGit(args, { cwd: this.cwd, environment: this.#environment }, options);
  }

  async line(args: string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().trim();
  }

  /** The fields of output that was asked for with `-z`. */
  async fields(args: string[], options?: GitOptions): Promise<string[]> {
    return decodePath(await this.bytes(args, options))
      .split('\0')
      .slice(0, -1);
  }

  /** Stores the bytes, safely on disk, and returns their id. Starting git for each would be slow. */
  async put(content: Uint8Array): Promise<string> {
    await this.prepare();
    const id = blobIdOf(content);
    const file = join(this.folder, 'objects', id.slice(0, 2), id.slice(2));
    // A new time keeps it from a pruning that is under way.
    await utimes(file, new Date(), new Date()).catch(async () => {
      const object = Buffer.concat([headerOf(content), content]);
      await writeAtomically(file, await promisify(deflate)(object, { level: 1 }));
    });
    return this.keep(id);
  }

  get(blob: string): Promise<Buffer> {
    return this.bytes(['cat-file', 'blob', blob]);
  }

  /** Gets many blobs, in their order, with bounded memory. */
  async *getAll(blobs: string[]): AsyncGenerator<Buffer, void> {
    if (blobs.length === 0) return;
    const sizes = await this.line(['cat-file', '--batch-check=%(objectsize)'], linesOf(blobs));
    const left = sizes.split('\n').map(Number);
    for (let next = 0; next < blobs.length;) {
      let [end, bytes] = [next, 0];
      while (end < blobs.length && bytes < LARGEST_BLOB_BYTES) bytes += left[end++] ?? 0;
      if (Number.isNaN(bytes)) throw new PhrasedError(msg`A checkpoint is gone.`);
      const batch = linesOf(blobs.slice(next, end));
      let rest = await this.bytes(['cat-file', '--batch=%(objectname)'], batch);
      for (; next < end; next++) {
        const start = rest.indexOf('\n') + 1;
        yield rest.subarray(start, start + (left[next] ?? 0));
        rest = rest.subarray(start + (left[next] ?? 0) + 1);
      }
    }
  }

  /** The ids whose objects have not been pruned. */
  async present(ids: string[]): Promise<Set<string>> {
    if (ids.length === 0) return new Set();
    const answers = await this.line(['cat-file', '--batch-check=%(objectname)'], linesOf(ids));
    return new Set(answers.split('\n').filter((answer) => /^\w+$/.test(answer)));
  }

  /** Whether the file in the workspace has that version's bytes. */
  async holds(path: string, { blob, large }: FileVersion): Promise<boolean> {
    const file = fileAt(this.cwd, path);
    const info = await lstat(file, { bigint: true }).catch(ignoreMissing);
    if (info?.isSymbolicLink()) return blobIdOf(await readlink(file, 'buffer')) === blob;
    if (!info?.isFile() || info.size > LARGEST_BLOB_BYTES !== (large === true)) return false;
    if (!large) return blobIdOf(await readFile(file)) === blob;
    return blob === largeIdOf(info) || this.large.isSameAs(blob, file);
  }

  /** Lists an object under today's date, which is what pruning goes by. */
  async keep(id: string): Promise<string> {
    const day = new Date().toISOString().slice(0, 10);
    if (!this.#kept.has(day + id)) await appendFile(join(this.folder, 'kept', day), `${id}\n`);
    this.#kept.add(day + id);
    return id;
  }

  /** The ids that are listed under these days, or under any. */
  async keptIds(days?: string[]): Promise<string[]> {
    const folder = join(this.folder, 'kept');
    const read = (day: string) => readFile(join(folder, day), 'utf8');
    const lists = await Promise.all((days ?? (await readdir(folder))).map(read));
    return lists.join('').match(/^[\da-f]{40}$/gm) ?? [];
  }

  /** Checked at each use, since the user may delete the store to free space. */
  async prepare(): Promise<void> {
    const { folder, gitFolder } = this;
    if (await stat(join(gitFolder, 'HEAD')).catch(ignoreMissing)) return;
    this.#kept.clear();
    const shared = ['objects', 'refs', 'info', 'kept'].map((name) => join(folder, name));
    for (const path of [gitFolder, ...shared]) await mkdir(path, { recursive: true, mode: 0o700 });
    // Other processes may be doing the same, and HEAD comes last because it marks the end.
    await this.replace(join(folder, 'config'), CONFIG);
    await this.replace(join(folder, 'info', 'attributes'), ATTRIBUTES);
    await this.replace(join(folder, 'HEAD'), NO_COMMIT);
    await this.replace(join(gitFolder, 'commondir'), '../..\n');
    await this.replace(join(gitFolder, 'gitdir'), `${join(this.cwd, '.git')}\n`);
    await this.replace(join(gitFolder, 'HEAD'), NO_COMMIT);
  }

  /** For the store's own bookkeeping, which can be made again and so is not synced. */
  async replace(path: string, content: string | Buffer): Promise<void> {
    const temporary = `${path}.${randomUUID()}`;
    await writeFile(temporary, content);
    await renamePatiently(temporary, path);
  }

  /** Runs `work` with a folder that is gone afterwards. */
  async withScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    await this.prepare();
    const scratch = join(this.gitFolder, `scratch-${randomUUID()}`);
    await mkdir(scratch);
    return work(scratch).finally(() => rm(scratch, { recursive: true, force: true }));
  }
}

export function blobIdOf(content: Uint8Array): string {
  return createHash('sha1').update(headerOf(content)).update(content).digest('hex');
}

function headerOf(content: Uint8Array): Buffer {
  return Buffer.from(`blob ${content.length}\0`);
}

function linesOf(ids: string[]): GitOptions {
  return { input: ids.map((id) => `${id}\n`).join('') };
}
