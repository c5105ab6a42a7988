import { randomBytes } from 'node:crypto';
import { mkdir, open, readdir, rm, stat, type FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../core/text/phrase';
import type { OutputCollector } from '../../core/tools';
import { ignoreMissing } from '../../platform/files/entries';

const LARGEST_SAVED_MB = 100;
const LARGEST_FOLDER_MB = 500;
/** Room for the note that says what was left out, and for a tool's own last line. */
const NOTE_CHARACTERS = 600;
const SAVED_NOTE =
  /\n\[(\d+) of (\d+) characters left out\. The whole output is in (.{1,1000}?): use grep or read on it\.\]\n/;

/** Keeps the start and the end of an output in memory. Once it is too long, a file gets it all. */
export class SavedOutput implements OutputCollector {
  #start = '';
  #end = '';
  #length = 0;
  #savedBytes = 0;
  #saving: Promise<void> = Promise.resolve();
  #file: FileHandle | undefined;
  /** Why the file does not hold everything. */
  #shortfall: string | undefined;
  readonly #path: string;
  readonly #room: number;

  constructor(
    private readonly folder: string,
    limit: number,
  ) {
    this.#path = join(folder, `${randomBytes(6).toString('hex')}.txt`);
    this.#room = roomWithin(limit);
  }

  get isFull(): boolean {
    return this.#shortfall !== undefined;
  }

  skip(characters: number): void {
    this.#length += characters;
  }

  write(text: string): Promise<void> {
    const fitted = this.#length <= this.#room;
    this.#length += text.length;
    if (this.#length <= this.#room) {
      this.#start += text;
      return this.#saving;
    }
    const unsaved = fitted ? this.#start + text : text;
    if (fitted) this.#start = unsaved.slice(0, this.#room >> 1);
    const half = this.#room >> 1;
    this.#end = (unsaved.length < half ? this.#end + unsaved : unsaved).slice(-half);
    return (this.#saving = this.#saving.then(() => this.#save(unsaved)));
  }

  async finish(): Promise<string> {
    if (this.#length <= this.#room) return this.#start;
    await this.#saving;
    await this.#file?.close();
    return preview(this.#start, this.#end, this.#length, this.#shortfall ?? savedIn(this.#path));
  }

  async #save(text: string): Promise<void> {
    if (this.#shortfall) return;
    try {
      if (!this.#file) {
        await mkdir(this.folder, { recursive: true, mode: 0o700 });
        await makeRoom(this.folder);
        this.#file = await open(this.#path, 'wx', 0o600);
      }
      const bytes = Buffer.from(text);
      const room = LARGEST_SAVED_MB * 2 ** 20 - this.#savedBytes;
      await this.#file.appendFile(bytes.subarray(0, room));
      this.#savedBytes += bytes.length;
      if (bytes.length > room) {
        this.#shortfall = `The first ${LARGEST_SAVED_MB} MB are in ${this.#path}.`;
      }
    } catch (error) {
      this.#shortfall = `They could not be saved: ${messageOf(error)}.`;
      // What was saved may be what filled the disk, and the session's log needs room too.
      await rm(this.#path, { force: true }).catch(() => undefined);
    }
  }
}

/** Cuts a text to `limit` characters and saves it whole, unless it is the preview of a saved one. */
export async function cutAndSaved(text: string, folder: string, limit: number): Promise<string> {
  const found = SAVED_NOTE.exec(text);
  const [note = '', omitted, length, path] = found ?? [];
  const index = found?.index ?? 0;
  const [start, end] = [text.slice(0, index), text.slice(index + note.length)];
  // A text that only quotes such a note does not add up.
  const added = start.length + end.length + Number(omitted) - Number(length);
  if (path && dirname(path) === folder && Math.abs(added) <= NOTE_CHARACTERS) {
    const half = Math.max(1, roomWithin(limit) >> 1);
    return preview(start.slice(0, half), end.slice(-half), Number(length), savedIn(path));
  }
  const output = new SavedOutput(folder, limit);
  await output.write(text);
  return output.finish();
}

/** Whether this is the start and the end of a longer output. */
export function wasCut(text: string): boolean {
  return /\n\[\d+ of \d+ characters left out\. /.test(text);
}

function roomWithin(limit: number): number {
  return Math.max(limit - NOTE_CHARACTERS, limit >> 1);
}

function savedIn(path: string): string {
  return `The whole output is in ${path}: use grep or read on it.`;
}

function preview(start: string, end: string, length: number, rest: string): string {
  const omitted = length - start.length - end.length;
  return `${start}\n[${omitted} of ${length} characters left out. ${rest}]\n${end}`.toWellFormed();
}

/** Removes a session's oldest outputs until one more of the largest size would fit. */
async function makeRoom(folder: string): Promise<void> {
  const names = (await readdir(folder)).filter((name) => /^[0-9a-f]{12}\.txt$/.test(name));
  const files = await Promise.all(
    names.map(async (name) => {
      const path = join(folder, name);
      const { size = 0, mtimeMs = 0 } = (await stat(path).catch(ignoreMissing)) ?? {};
      return { path, size, mtimeMs };
    }),
  );
  let room = (LARGEST_FOLDER_MB - LARGEST_SAVED_MB) * 2 ** 20;
  for (const { path, size } of files.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
    room -= size;
    if (room < 0) await rm(path, { force: true });
  }
}
