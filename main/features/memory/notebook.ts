// One folder of notes. The files are all there is, so whatever a person does to them just holds.
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { CoppiceError, msg, wordsOf, type Words } from '../../core/text/phrase';
import type { Home } from '../../platform/config/home';
import { writeAtomically } from '../../platform/files/atomic-write';
import { ignoreMissing, inBatches } from '../../platform/files/entries';
import { withLock } from '../../platform/files/lock';
import { readTextStart } from '../../platform/files/text-file';
import { knownKeys } from '../../platform/secrets/known-keys';
import { digestOf, fileNameFor, formatNote, parseNote, type NoteContent } from './note-file';
import { isSameText } from './words';

export type Scope = 'project' | 'user';

export interface Note extends NoteContent {
  scope: Scope;
  /** Of its file. */
  name: string;
  title?: string;
  changedAt: number;
  /** Changes whenever the file does. */
  version: string;
}

type Seen = Pick<Note, 'name' | 'version'>;

const LARGEST_NOTE_BYTES = 256 * 1024;
const MOST_NOTES = 5000;
const FILES_AT_ONCE = 32;
const NOTE_NAME = /^[^.].*\.(md|markdown|txt)$/i;

export class Notebook {
  constructor(
    readonly scope: Scope,
    readonly folder: string,
  ) {}

  /** A file that cannot be read is a problem, and hides no other. */
  async read(): Promise<{ notes: Note[]; problems: Words[] }> {
    const problems: Words[] = [];
    const reporting = (path: string) => (error: unknown) =>
      void problems.push(msg`${path} is left out of memory: ${wordsOf(error)}.`);
    const names = (await this.#names().catch(reporting(this.folder))) ?? [];
    if (names.splice(MOST_NOTES).length > 0) {
      problems.push(msg`Only the first ${MOST_NOTES} notes in ${this.folder} are read.`);
    }
    const load = (name: string) => this.#load(name).catch(reporting(join(this.folder, name)));
    const loaded = await inBatches(names, load, FILES_AT_ONCE);
    return { notes: loaded.flatMap((each) => (each?.note.text ? each.note : [])), problems };
  }

  /** What is there is not added again, but the user's word takes it out of tidying's hands. */
  add(given: NoteContent): Promise<Note> {
    const content = knownKeys.maskAll(given);
    return this.#inTurn(async () => {
      const { notes } = await this.read();
      const same = notes.find(({ text, said = '' }) =>
        [text, said].some((each) => isSameText(each, content.text)),
      );
      if (same)
        return same.isLearned && !content.isLearned ? this.#write(same.name, content) : same;
      const names = await this.#names();
      if (names.length >= MOST_NOTES)
        throw CoppiceError.storage`Memory holds ${MOST_NOTES} notes. Delete some in /memory.`;
      const first = fileNameFor(content.text);
      let name = first;
      for (let count = 2; names.includes(name); count++)
        name = first.replace(/\.md$/, `-${count}.md`);
      return this.#write(name, content);
    });
  }

  /** Refuses if the note has changed since it was seen. */
  replace(seen: Seen, content: NoteContent): Promise<Note> {
    return this.#inTurn(async () => {
      const { file, isCut } = await this.#unchanged(seen);
      if (isCut) throw CoppiceError.usage`${seen.name} is over 256 KB. Use an editor.`;
      return this.#write(seen.name, content, file);
    });
  }

  remove(seen: Seen): Promise<void> {
    return this.#inTurn(async () => {
      await this.#unchanged(seen);
      await rm(join(this.folder, seen.name));
    });
  }

  async #names(): Promise<string[]> {
    const names = (await readdir(this.folder).catch(ignoreMissing)) ?? [];
    return names.filter((name) => NOTE_NAME.test(name)).sort();
  }

  async #load(name: string) {
    const path = join(this.folder, name);
    const read = await readTextStart(path, LARGEST_NOTE_BYTES).catch(ignoreMissing);
    if (!read) return undefined;
    const { changedAt, isCut, text: file } = read;
    const content = knownKeys.maskAll(parseNote(file));
    const note: Note = { ...content, scope: this.scope, name, changedAt, version: digestOf(file) };
    return { note, file, isCut };
  }

  async #unchanged({ name, version }: Seen) {
    const loaded = (await this.#names()).includes(name) ? await this.#load(name) : undefined;
    if (!loaded) throw CoppiceError.notFound`There is no note ${name}.`;
    if (loaded.note.version === version) return loaded;
    throw CoppiceError.usage`${name} has been changed meanwhile. Look at it again.`;
  }

  async #write(name: string, content: NoteContent, earlierFile?: string): Promise<Note> {
    const file = knownKeys.mask(formatNote(knownKeys.maskAll(content), earlierFile));
    await writeAtomically(join(this.folder, name), file);
    const changedAt = Date.now();
    return { ...parseNote(file), scope: this.scope, name, changedAt, version: digestOf(file) };
  }

  async #inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    return withLock(join(this.folder, '.notes'), change);
  }
}

/** The user's notes and those of one project, which its worktrees share. */
export class Memory {
  readonly user: Notebook;
  readonly project: Notebook;

  constructor(home: Home, projectId: string) {
    this.user = userNotebook(home);
    this.project = new Notebook('project', join(home.projectFolder(projectId), 'memory'));
  }

  async read(): Promise<{ notes: Note[]; problems: Words[] }> {
    const both = await Promise.all([this.project.read(), this.user.read()]);
    return {
      notes: both.flatMap(({ notes }) => notes).sort((a, b) => b.changedAt - a.changedAt),
      problems: both.flatMap(({ problems }) => problems),
    };
  }
}

export function userNotebook(home: Home): Notebook {
  return new Notebook('user', join(home.root, 'memory'));
}
