// Reads instruction files with their includes, and nothing that they may not lead to.
import { lstat, realpath } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import { codeOf } from '../../platform/files/entries';
import { isInside } from '../../platform/files/real-path';
import { readTextStart } from '../../platform/files/text-file';
import { knownKeys } from '../../platform/secrets/known-keys';
import { includedPath, linesOf } from './markdown';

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
}

const FILE_NAMES = ['AGENTS.md', 'CLAUDE.md'];
const DEEPEST_INCLUDE = 5;
const MOST_INCLUDES = 200;
const LARGEST_FILE_BYTES = 256 * 1024;
const MOST_CHARACTERS = 2_000_000;

/** A link that leads nowhere is found too, so that it is reported. */
export async function instructionFileIn(folder: string): Promise<string | undefined> {
  const paths = FILE_NAMES.map((name) => join(folder, name));
  return paths[(await Promise.all(paths.map(exists))).indexOf(true)];
}

export async function exists(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => undefined)) !== undefined;
}

/** Gives each file once, however often it is asked for or included. */
export class InstructionReader {
  #given = new Set<string>();
  #includes = 0;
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

  /** `parents` are the real paths of the files that have led to this one. */
  async file(path: string, bounds: Bounds, parents: string[] = []): Promise<string> {
    const shown = this.context.show(path);
    try {
      const real = await realpath(path);
      await this.#admit(path, real, bounds, parents);
      if (this.#given.has(real)) return '';
      this.#given.add(real);
      const { text, isCut } = await readTextStart(real, LARGEST_FILE_BYTES);
      if (isCut) this.problems.push(msg`Of ${shown}, only the first 256 KB are read.`);
      this.#characters += text.length;
      // Masked now, since a key that is cut in two later would no longer be known.
      const masked = knownKeys.mask(await this.context.masked(text, path, real));
      return await this.text(masked, [dirname(real), dirname(path)], bounds, [...parents, real]);
    } catch (error) {
      this.problems.push(
        codeOf(error) === 'ENOENT'
          ? msg`${shown} is left out of the instructions: it does not exist.`
          : msg`${shown} is left out of the instructions: ${wordsOf(error)}.`,
      );
      return '';
    }
  }

  /** An include is looked for in each of `bases`: a linked file has two folders. */
  async text(text: string, bases: string[], bounds: Bounds, parents = ['']): Promise<string> {
    const parts: string[] = [];
    for (const line of linesOf(text)) {
      const named = includedPath(line);
      if (named === undefined) parts.push(line.text);
      else if (++this.#includes <= MOST_INCLUDES) {
        parts.push(await this.file(await this.#locate(named, bases), bounds, parents));
      } else if (this.#includes === MOST_INCLUDES + 1) {
        this.problems.push(msg`The instructions have more than ${MOST_INCLUDES} includes.`);
      }
    }
    return parts.join('\n').trimEnd();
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
