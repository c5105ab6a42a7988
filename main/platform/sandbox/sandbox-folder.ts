import { randomBytes } from 'node:crypto';
import { lstat, mkdir, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { Environment } from '../config/home';

/**
 * One workspace's `$TMPDIR`, and beside it the sandbox's own sockets and files. All of a user's lie
 * in one parent, so that one rule hides them from each other.
 */
export class SandboxFolder {
  readonly #own: string;
  /** Goes up when the folder is made anew, and what was in it is gone. */
  generation = 0;

  private constructor(readonly parent: string) {
    // Short, since the path of a socket may have little over 100 bytes.
    this.#own = join(parent, randomBytes(4).toString('hex'));
  }

  static async in(environment: Environment): Promise<SandboxFolder> {
    // The one that macOS gives each user is too long for that.
    const system = process.platform === 'darwin' ? '/tmp' : environment.TMPDIR || tmpdir();
    const name = `coppice-${process.getuid?.() ?? 'sandbox'}`;
    return new SandboxFolder(join(await realpath(system), name));
  }

  get temporary(): string {
    return join(this.#own, 'tmp');
  }

  /** Commands can read what is in here, and not change it. */
  get shown(): string {
    return join(this.#own, 'shown');
  }

  /** Out of commands' sight. */
  privateFile(name: string): string {
    return join(this.#own, name);
  }

  /** Before each use, since cleaners and unsandboxed commands remove temporary folders. */
  async make(): Promise<void> {
    await mkdir(this.parent, { recursive: true, mode: 0o700 });
    const parent = await lstat(this.parent);
    if (!parent.isDirectory() || parent.uid !== (process.getuid?.() ?? parent.uid))
      throw new PhrasedError(
        msg`${this.parent} is not a folder of yours. Remove it, or set TMPDIR.`,
      );
    if (await mkdir(this.#own, { recursive: true, mode: 0o700 })) this.generation++;
    await Promise.all(
      [this.temporary, this.shown].map((path) => mkdir(path, { recursive: true, mode: 0o700 })),
    );
  }

  async remove(): Promise<void> {
    if (this.generation > 0)
      await rm(this.#own, { recursive: true, force: true }).catch(() => undefined);
  }
}
