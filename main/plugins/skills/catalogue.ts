// The skills of a workspace, kept in step with the disk.
import type { Dispose, PluginApi } from '../../core/plugin';
import { msg, PhrasedError, type Words } from '../../core/text/phrase';
import { builtInSkills } from './built-in';
import { isInside, placesOf } from './places';
import { Scan } from './scan';
import { briefOf, skillName, type Skill } from './skill';

const MOST_WARNINGS = 5;

export class Catalogue {
  /** Strongest first, with the skills that a stronger one of their name hides. */
  all: Skill[] = [];
  /** The skills that count, by name. */
  skills = new Map<string, Skill>();
  onRefresh: () => void = () => undefined;
  #scan = new Scan(new Map());
  #readable: Dispose[] = [];
  #running: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;
  #pluginFolders = '';

  constructor(private readonly api: PluginApi) {}

  /** The files in `.claude/commands`, strongest first: of each name, the project's and the user's. */
  get commands(): Skill[] {
    const seen = new Set<string>();
    return this.#scan.commands.filter(
      ({ origin, name }) => !seen.has(`${origin} ${name}`) && seen.add(`${origin} ${name}`),
    );
  }

  get problems(): Words[] {
    return this.#scan.problems;
  }

  /** Resolves after a search that began no earlier than the call. */
  refresh(): Promise<void> {
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      return this.#search();
    });
    this.#running = this.#next.catch(() => undefined);
    return this.#next;
  }

  /** Plugins start after the settings are read, so the last search may have missed one. */
  async settled(): Promise<void> {
    await this.#running;
    if (this.#pluginFolders !== this.api.experimental.pluginFolders().join()) await this.refresh();
  }

  /** Also reads the skill's file again, or every file, whatever its time stamp says. */
  async reread(name?: string): Promise<void> {
    await this.#running;
    for (const [path, { text }] of this.#scan.readings)
      if (name === undefined || text.name === name) this.#scan.readings.delete(path);
    await this.refresh();
  }

  /** The skill as it is on disk now. */
  async find(written: string): Promise<Skill | undefined> {
    const name = skillName(written.replace(/^\/?skill:/, ''));
    await this.reread(name);
    return this.skills.get(name);
  }

  async #search(): Promise<void> {
    const scan = new Scan(this.#scan.readings);
    this.#pluginFolders = this.api.experimental.pluginFolders().join();
    for (const place of placesOf(this.api)) await scan.search(place);
    this.all = [...scan.skills, ...(await builtInSkills())];
    this.#scan = scan;
    this.skills = new Map();
    for (const skill of this.all)
      if (!this.skills.has(skill.name)) this.skills.set(skill.name, skill);
    this.#allowReading();
    this.#warn();
    this.#list();
    this.onRefresh();
  }

  #list(): void {
    const items = [...this.skills.values(), ...this.commands].map((skill) => ({
      name: skill.argumentNames ? `/${skill.name}` : skill.name,
      detail: briefOf(skill),
      file: skill.path,
      unused: skill.unused,
    }));
    this.api.experimental.setListing('skills', { items, problems: this.problems });
  }

  #allowReading(): void {
    for (const dispose of this.#readable) dispose();
    this.#readable = this.all.flatMap(({ folder }) =>
      // A workspace's skill needs no leave, and could be swapped for a link that would inherit it.
      folder && !isInside(this.api.cwd, folder) ? this.api.allowReading(folder) : [],
    );
  }

  #warn(): void {
    const more = this.problems.length - MOST_WARNINGS;
    for (let index = 0; index < MOST_WARNINGS; index++)
      this.api.warn(`problem ${index}`, this.problems[index] ?? null);
    const rest = msg`/skill list shows the problems of ${more} more skills.`;
    this.api.warn('more', more > 0 ? rest : null);
  }
}

export function noSuchSkill(name: string): Error {
  return new PhrasedError(msg`There is no skill "${name}". /skill list shows them.`);
}
