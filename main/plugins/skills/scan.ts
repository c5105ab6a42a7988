// One search of the folders of skills.
import { lstat, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import { isInside, type Place } from './places';
import {
  decodeSkill,
  LARGEST_SKILL_BYTES,
  parseCommand,
  parseSkill,
  SKILL_FILE,
  type Skill,
  type SkillText,
} from './skill';

/** By path, so that a search opens only the files that have changed. */
export type Readings = Map<string, { version: string; text: SkillText }>;

const MARKDOWN = /\.(md|markdown)$/i;
const NO_SKILL = /^[._]|^node_modules$|^(readme|license|changelog|contributing|agents|claude)\./i;
const NO_COMMAND = /^\.|^node_modules$|^readme\./i;
const DEEPEST_GROUP = 3;
const DEEPEST_NAMESPACE = 5;
const MOST_ENTRIES = 2000;

export class Scan {
  /** Strongest first. A name may come more than once. */
  readonly skills: Skill[] = [];
  /** The same for the files in `.claude/commands`. */
  readonly commands: Skill[] = [];
  readonly problems: Words[] = [];
  readonly readings: Readings = new Map();
  /** Real paths: `.claude/skills` is often a link to `.agents/skills`. */
  readonly #seen = new Set<string>();
  #entriesLeft = 0;

  constructor(private readonly earlier: Readings) {}

  async search(place: Place): Promise<void> {
    if (!(await lstat(place.folder).catch(() => undefined))) return;
    const real = (folder: string) => realpath(folder).catch(() => folder);
    const bounds = place.bounds && (await Promise.all(place.bounds.map(real)));
    this.#entriesLeft = MOST_ENTRIES;
    if (place.hasCommands) await this.#visitCommands(place.folder, { ...place, bounds }, []);
    else await this.#visit(place.folder, { ...place, bounds }, 0);
    if (this.#entriesLeft < 0)
      this.problems.push(
        msg`Only the first ${MOST_ENTRIES} entries of ${place.folder} are searched for skills.`,
      );
  }

  async #visit(path: string, place: Place, depth: number): Promise<void> {
    await this.#reporting(path, place, async () => {
      const real = await this.#follow(path, place);
      if (this.#seen.has(real)) return;
      if (!(await stat(real)).isDirectory()) {
        if (depth === 1 && MARKDOWN.test(path)) await this.#read(path, place);
        return;
      }
      this.#seen.add(real);
      const names = (await readdir(real)).sort();
      const main = depth > 0 && names.find((name) => SKILL_FILE.test(name));
      if (main) {
        const file = join(path, main);
        return this.#reporting(file, place, () => this.#read(file, place, { path, real }));
      }
      const misnamed = depth > 0 && names.find((name) => isMisnamed(name, basename(path)));
      if (misnamed)
        this.problems.push(
          msg`The skill ${join(path, misnamed)} is left out: it must be named SKILL.md.`,
        );
      for (const name of depth < DEEPEST_GROUP ? names : []) {
        if (NO_SKILL.test(name)) continue;
        if (--this.#entriesLeft < 0) return;
        await this.#visit(join(path, name), place, depth + 1);
      }
    });
  }

  /** `route` leads from the place to `path`. */
  async #visitCommands(path: string, place: Place, route: string[]): Promise<void> {
    await this.#reporting(path, place, async () => {
      const real = await this.#follow(path, place);
      if (!(await stat(real)).isDirectory()) {
        if (!MARKDOWN.test(path)) return;
        const names = route.map((name) => name.replace(MARKDOWN, ''));
        const text = await this.#textOf(path, place, (written) => parseCommand(written, names));
        this.commands.push({ ...text, origin: place.origin, isTrusted: !place.bounds, path });
      } else if (!this.#seen.has(real)) {
        this.#seen.add(real);
        if (route.length > DEEPEST_NAMESPACE)
          throw new PhrasedError(msg`it is over ${DEEPEST_NAMESPACE} folders deep`);
        for (const name of (await readdir(real)).sort()) {
          if (NO_COMMAND.test(name)) continue;
          if (--this.#entriesLeft < 0) return;
          await this.#visitCommands(join(path, name), place, [...route, name]);
        }
      }
    });
  }

  async #read(path: string, place: Place, folder?: { path: string; real: string }): Promise<void> {
    const fileName = basename(folder?.path ?? path.replace(MARKDOWN, ''));
    const text = await this.#textOf(path, place, (written) => parseSkill(written, fileName));
    if (!text.description)
      this.problems.push(
        msg`The skill ${path} has no description in its front matter, so it works only as a command.`,
      );
    const { origin, bounds } = place;
    this.skills.push({ ...text, origin, isTrusted: !bounds, path, folder: folder?.real });
  }

  async #textOf(path: string, place: Place, parse: (text: string) => Promise<SkillText>) {
    const real = await this.#follow(path, place);
    if (place.bounds && !MARKDOWN.test(real))
      throw new PhrasedError(msg`it leads to no Markdown file`);
    const info = await stat(real);
    // Opening a pipe would wait for ever.
    if (!info.isFile()) throw new PhrasedError(msg`it is not a file`);
    if (info.size > LARGEST_SKILL_BYTES) throw new PhrasedError(msg`it is over 256 KB`);
    const version = `${real} ${info.ctimeMs} ${info.size}`;
    const known = this.earlier.get(path);
    const text =
      known?.version === version
        ? known.text
        : await parse(await decodeSkill(await readFile(real)));
    this.readings.set(path, { version, text });
    return text;
  }

  async #follow(path: string, { bounds }: Place): Promise<string> {
    const real = await realpath(path);
    const holds = (root: string) =>
      isInside(root, real) && !/(^|[\\/])\.git([\\/]|$)/i.test(relative(root, real));
    if (bounds && !bounds.some(holds))
      throw new PhrasedError(
        msg`it leads out of the project's files, and the project is not trusted`,
      );
    return real;
  }

  async #reporting(path: string, place: Place, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      const isDangling = (error as NodeJS.ErrnoException).code === 'ENOENT';
      const reason = isDangling ? msg`it leads nowhere` : wordsOf(error);
      this.problems.push(
        place.hasCommands
          ? msg`The command ${path} is left out: ${reason}.`
          : msg`The skill ${path} is left out: ${reason}.`,
      );
    }
  }
}

/** Meant as the folder's SKILL.md, such as `skills.md`, or `SKILL.md.txt` from Notepad. */
function isMisnamed(file: string, folder: string): boolean {
  const stem = /^(.+?)(\.md|\.markdown|\.txt)+$/i.exec(file)?.[1]?.toLowerCase();
  return stem === 'skill' || stem === 'skills' || stem === folder.toLowerCase();
}
