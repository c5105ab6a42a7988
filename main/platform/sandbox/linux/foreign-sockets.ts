import { lstat, readFile, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute } from 'node:path';
import { entryPaths } from '../../files/entries';
import { isInside } from '../../files/real-path';
import { allProcesses, socketsHeldBy } from '../../processes/sockets';
import type { Namespaces } from './namespaces';

// Number, references, protocol, flags, type, state, inode, path.
const BOUND = /^\S+ \S+ \S+ (\S+) (\S+) \S+ +(\d+) ([^@\n].*)$/gm;
const LISTENS = '00010000';
const DATAGRAM = '0002';
// A socket that has gone meanwhile needs no cover.
const COVER = 'for path; do "$0" -n --bind /dev/null "$path" || [ ! -S "$path" ] || exit; done';

/**
 * A read-only mount does not stop a connection to a Unix socket. So each socket that is bound
 * outside the sandbox is covered inside it. Commands' sockets are in another network's list.
 */
export class ForeignSockets {
  /** By the socket's inode. */
  #covers = new Map<string, Promise<void>>();
  #named: Promise<void> | undefined;

  /**
   * Commands see nothing of `hidden` but what is `shown`. `named` are sockets that a container may have been
   * handed from outside, which its list lacks.
   */
  constructor(
    private readonly namespaces: Namespaces,
    private readonly sight: { hidden: string[]; shown: string[] },
    private readonly named: string[],
  ) {}

  /** Rejects if a socket stays open. */
  async cover(): Promise<void> {
    const bound = await boundIn('/proc/self');
    const known = this.#covers;
    const fresh = bound.filter(({ inode }) => !known.has(inode));
    const covering = pathsOf(fresh)
      .then((paths) => this.#withSuccessors(paths))
      .then((paths) => this.#coverAll(paths));
    covering.catch(() => fresh.forEach(({ inode }) => this.#covers.delete(inode)));
    this.#covers = new Map(bound.map(({ inode }) => [inode, known.get(inode) ?? covering]));
    this.#named ??= this.#coverAll(this.named);
    await Promise.all([this.#named, ...new Set(this.#covers.values())]);
  }

  /** A socket that has left its path may have been renamed, as OpenSSH does with its own. */
  async #withSuccessors(paths: string[]): Promise<string[]> {
    const found = await Promise.all(paths.map((path) => lstat(path).catch(() => undefined)));
    const folders = new Set(paths.filter((_, at) => !found[at]).map((path) => dirname(path)));
    if (folders.size === 0) return paths;
    const own = (await boundIn(`${this.namespaces.proc}/1`)).map(({ path }) => basename(path));
    const socketsIn = (folder: string) =>
      entryPaths(folder, (entry) => entry.isSocket() && !own.includes(entry.name));
    return [...paths, ...(await Promise.all([...folders].map(socketsIn))).flat()];
  }

  async #coverAll(paths: string[]): Promise<void> {
    const isIn = (folders: string[], path: string) => folders.some((each) => isInside(each, path));
    const inSight = async (path: string) => {
      const real = await realpath(path).catch(() => undefined);
      if (!real || (isIn(this.sight.hidden, real) && !isIn(this.sight.shown, real))) return [];
      return (await lstat(real).catch(() => undefined))?.isSocket() ? [real] : [];
    };
    const sockets = new Set((await Promise.all(paths.map(inSight))).flat());
    if (sockets.size === 0) return;
    await this.namespaces.run('/bin/sh', ['-c', COVER, this.namespaces.programs.mount, ...sockets]);
  }
}

/** The sockets that can be reached by a path, in the network of the process with that folder. */
async function boundIn(process: string) {
  return [...(await readFile(`${process}/net/unix`, 'utf8')).matchAll(BOUND)]
    .filter(([, flags, type]) => flags === LISTENS || type === DATAGRAM)
    .map(([, , , inode = '', path = '']) => ({ inode, path }));
}

/** The list has a path as it was given, so a relative one is from its owner's working folder. */
async function pathsOf(sockets: { inode: string; path: string }[]): Promise<string[]> {
  const paths = sockets.map(({ path }) => path).filter((path) => isAbsolute(path));
  const relative = sockets.filter(({ path }) => !isAbsolute(path));
  for (const pid of relative.length > 0 ? await allProcesses() : []) {
    const held = await socketsHeldBy(`/proc/${pid}`);
    const own = relative.filter(({ inode }) => held.includes(inode));
    paths.push(...own.map(({ path }) => `/proc/${pid}/cwd/${path}`));
  }
  return paths;
}
