// Which of a workspace's files a guest who is invited to them may see.
import { relative, resolve } from 'node:path';
import { msg } from '../../core/text/phrase';
import { listFiles } from '../../engine/workspace/file-list';
import type { Workspace } from '../../engine/workspace/workspace';
import { decodeText } from '../../platform/files/encoding';
import { filterInBatches, inBatches } from '../../platform/files/entries';
import { readRealFile } from '../../platform/files/real-file';
import { isInside, realDestination, slashed } from '../../platform/files/real-path';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { DeniedFiles } from './read-rules';

export const NOT_SHARED = msg`This file is not shared: git ignores it, it lies outside the workspace, or a read rule covers it.`;

const LARGEST_SEARCHED_BYTES = 5 * 2 ** 20;

/** For one request. What git ignores may be private, so a file is shown only if it is listed. */
export class SharedFiles {
  #listed: Promise<Set<string>> | undefined;
  readonly #searchable = new Map<string, Promise<boolean>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly denied: DeniedFiles,
  ) {}

  async shows(path: string): Promise<boolean> {
    return (await this.among([path])).length > 0;
  }

  async among(paths: string[]): Promise<string[]> {
    const places = (await inBatches(paths, (path) => this.#realName(path))).flatMap(
      (real) => real || [],
    );
    if (places.length === 0) return [];
    const listed = new Set(await listFiles(this.workspace.git, places));
    return filterInBatches(paths, (path) => this.#passes(path, listed));
  }

  /** The names in a folder that are listed, or lead to what is. None for one that is withheld. */
  async namesIn(given: string): Promise<Set<string>> {
    const real = await this.#realName(given);
    if (real === undefined || (await this.denied.covers(given))) return new Set();
    const prefix = real && `${real}/`;
    const paths = (await listFiles(this.workspace.git, [prefix || '.'])).filter((path) =>
      path.startsWith(prefix),
    );
    return new Set(paths.flatMap((path) => path.slice(prefix.length).split('/', 1)));
  }

  /** Whether something matches would spell out a key, so a file that holds one is not searched. */
  isSearchable(path: string): Promise<boolean> {
    const judge = async () => {
      this.#listed ??= listFiles(this.workspace.git).then((all) => new Set(all));
      if (!(await this.#passes(path, await this.#listed))) return false;
      const bytes = await readRealFile(resolve(this.workspace.cwd, path), LARGEST_SEARCHED_BYTES);
      const text = bytes && (await decodeText(bytes))?.text;
      return text !== undefined && knownKeys.mask(text) === text;
    };
    const verdict = this.#searchable.get(path) ?? judge().catch(() => false);
    this.#searchable.set(path, verdict);
    return verdict;
  }

  /** By its own name, and by where its links lead. */
  async #passes(path: string, listed: Set<string>): Promise<boolean> {
    return listed.has((await this.#realName(path)) ?? '') && !(await this.denied.covers(path));
  }

  /** `undefined` for what lies outside the workspace. */
  async #realName(given: string): Promise<string | undefined> {
    const { cwd } = this.workspace;
    const path = resolve(cwd, given);
    const real = isInside(cwd, path)
      ? await realDestination(path).catch(() => undefined)
      : undefined;
    return real && isInside(cwd, real) ? slashed(relative(cwd, real)) : undefined;
  }
}
