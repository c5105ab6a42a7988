// Reads instruction files with their includes, and nothing that they may not lead to.
import { realpath, stat } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import { codeOf, realOrSame } from '../../platform/files/entries';
import { isInside } from '../../platform/files/real-path';
import { readTextStart } from '../../platform/files/text-file';
import { knownKeys } from '../../platform/secrets/known-keys';
import { importedPaths, includedPath, linesOf } from './markdown';
import { exists } from './places';

/** Where a file and its includes may lie, once their links are followed. */
export interface Bounds {
  folders: string[];
  /** Whether a file outside them counts all the same. */
  admits?(real: string): Promise<boolean>;
  /** Such as "the project". */
  name: Words;
}

export interface ReaderContext {
  mayRead(path: string): Promise<boolean>;
  /** The text of a file without its secrets, should it be one such as `.npmrc`. */
  masked(text: string, ...paths: string[]): Promise<string>;
  /** A path as people and the model should see it. */
  show(path: string): string;
  /** Spells out a leading `~`. */
  expand(path: string): string;
  /** Whether `@path` brings a file, as it does for Claude Code. */
  followsImports: boolean;
}

const DEEPEST_INCLUDE = 5;
const MOST_INCLUDES = 200;
const MOST_IMPORTS_TRIED = 2000;
const LARGEST_FILE_BYTES = 256 * 1024;
const MOST_CHARACTERS = 2_000_000;

/** Gives each file once, however often it is asked for or included. */
export class InstructionReader {
  #given = new Set<string>();
  #includes = 0;
  #importsTried = 0;
  /** The files that another has brought, as they are shown, each with that other. */
  readonly included: [file: string, by: string][] = [];
  #characters = 0;

  constructor(
    private readonly context: ReaderContext,
    readonly problems: Words[] = [],
  ) {}

  /** A reader that knows what this one has given, and leaves it as it is. */
  fork(): InstructionReader {
    const reader = new InstructionReader(this.context, this.problems);
    reader.#given = new Set(this.#given);
    return reader;
  }

  /** A file's text as it is written, which does not count as given. `undefined` if it is left out. */
  peek(path: string, bounds: Bounds): Promise<string | undefined> {
    return this.#reporting(path, async () => {
      const real = await realpath(path);
      await this.#admit(path, real, bounds, []);
      return this.#masked(path, real);
    });
  }

  /** `parents` are the real paths of the files that have led to this one. `bodyOf` picks what counts. */
  async file(
    path: string,
    bounds: Bounds,
    parents: string[] = [],
    bodyOf = (text: string) => text,
  ): Promise<string> {
    const whole = await this.#reporting(path, async () => {
      const real = await realpath(path);
      await this.#admit(path, real, bounds, parents);
      if (this.#given.has(real)) return '';
      this.#given.add(real);
      const text = bodyOf(await this.#masked(path, real));
      this.#characters += text.length;
      const parent = parents.at(-1);
      if (parent) this.included.push([this.context.show(path), this.context.show(parent)]);
      return this.text(text, [dirname(real), dirname(path)], bounds, [...parents, real]);
    });
    return whole ?? '';
  }

  /** An include is looked for in each of `bases`: a linked file has two folders. */
  async text(text: string, bases: string[], bounds: Bounds, parents = ['']): Promise<string> {
    const parts: string[] = [];
    const imported: string[] = [];
    const bring = async (path: string) => {
      if (++this.#includes === MOST_INCLUDES + 1)
        this.problems.push(msg`The instructions have more than ${MOST_INCLUDES} includes.`);
      return this.#includes <= MOST_INCLUDES ? this.file(path, bounds, parents) : '';
    };
    for (const line of linesOf(text)) {
      const named = includedPath(line);
      parts.push(named === undefined ? line.text : await bring(await this.#locate(named, bases)));
      if (named !== undefined || !this.context.followsImports) continue;
      for (const each of importedPaths(line)) {
        const path = await this.#imported(each, [...bases, ...bounds.folders.slice(0, 1)]);
        const brought = path && (await bring(path));
        if (!brought) continue;
        if (line.text.trim() === `@${each}`) parts[parts.length - 1] = brought;
        else imported.push(`\n@${each} says:\n${brought}`);
      }
    }
    return [...parts, ...imported].join('\n').trimEnd();
  }

  /** `@types/node` and `@alice` are no files, and what has been given may be mentioned again. */
  async #imported(named: string, bases: string[]): Promise<string | undefined> {
    if (++this.#importsTried > MOST_IMPORTS_TRIED) return undefined;
    const path = await this.#locate(named, bases);
    const found = await stat(path).catch(() => undefined);
    if (!found) return /^(?:\.\.?|~)\/.*\.\w+$|\.mdc?$/.test(named) ? path : undefined;
    return found.isFile() && !this.#given.has(await realOrSame(path)) ? path : undefined;
  }

  /** Masked at once, since a key that is cut in two later would no longer be known. */
  async #masked(path: string, real: string): Promise<string> {
    const { text, isCut } = await readTextStart(real, LARGEST_FILE_BYTES);
    if (isCut)
      this.problems.push(msg`Of ${this.context.show(path)}, only the first 256 KB are read.`);
    return knownKeys.mask(await this.context.masked(text, path, real));
  }

  async #reporting(path: string, read: () => Promise<string>): Promise<string | undefined> {
    return read().catch((error: unknown) => {
      const shown = this.context.show(path);
      this.problems.push(
        codeOf(error) === 'ENOENT'
          ? msg`${shown} is left out of the instructions: it does not exist.`
          : msg`${shown} is left out of the instructions: ${wordsOf(error)}.`,
      );
      return undefined;
    });
  }

  async #locate(named: string, bases: string[]): Promise<string> {
    // Windows would log in to whatever machine a path such as //host/share names.
    const local = this.context.expand(named).replace(/^\/{2,}/, '/');
    const paths = bases.map((base) => resolve(base, local));
    for (const path of paths) if (await exists(path)) return path;
    return paths[0] ?? local;
  }

  async #admit(path: string, real: string, bounds: Bounds, parents: string[]): Promise<void> {
    const folder = bounds.folders.find((each) => isInside(each, real));
    if (folder === undefined && !(await bounds.admits?.(real)))
      throw new PhrasedError(msg`it lies outside ${bounds.name}`);
    if (/(^|[\\/])\.git([\\/]|$)/i.test(relative(folder ?? real, real)))
      throw new PhrasedError(msg`it lies in .git`);
    if (!(await this.context.mayRead(path))) throw new PhrasedError(msg`the read rules cover it`);
    if (parents.includes(real)) throw new PhrasedError(msg`it would include itself`);
    if (parents.length > DEEPEST_INCLUDE) {
      throw new PhrasedError(msg`includes go at most ${DEEPEST_INCLUDE} levels deep`);
    }
    if (this.#characters > MOST_CHARACTERS)
      throw new PhrasedError(msg`there are 2 MB of them already`);
  }
}
