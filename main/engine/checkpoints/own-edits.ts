// What the user has done to files in Coppice's own editor. It is on record, so a checkpoint that
// spans such an edit can leave it out, in any process and after a crash.
import { mkdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { inBatches, namesIn } from '../../platform/files/entries';
import { JsonlFile } from '../../platform/files/jsonl-file';
import { withLock } from '../../platform/files/lock';
import { holdersOf, isFolder, missingAmong } from './folders';
import { KEPT_DAYS } from './prune';
import { isSame, type FileChange, type FileVersion } from './records';
import type { SingleFiles } from './single-files';

export interface OwnEdit {
  at: number;
  action: 'edited' | 'created' | 'renamed' | 'deleted' | 'restored';
  /** Absolute. A rename has the old one, then the new. */
  paths: string[];
  /** With absolute paths. */
  changes: FileChange[];
}

/** A checkpoint's first snapshot was taken between these two times. */
export interface Beginning {
  openedAt: number;
  startedAt: number;
}

type TimedChange = FileChange & { at: number };

const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);

export class OwnEdits {
  readonly #folder: string;
  readonly #cwd: string;

  constructor(
    projectFolder: string,
    private readonly singleFiles: SingleFiles,
  ) {
    this.#folder = join(projectFolder, 'edits');
    this.#cwd = singleFiles.store.cwd;
  }

  /** Runs `work`, and notes what it has done to `touched`, which are named as in a checkpoint. */
  async record(
    what: Pick<OwnEdit, 'action' | 'paths'>,
    touched: string[],
    work: () => Promise<unknown>,
  ): Promise<void> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    const holders = holdersOf(touched.map((path) => ({ path })));
    const paths = [...new Set([...(await missingAmong(this.#cwd, [...holders])), ...touched])];
    // Whoever has seen the files change waits here for the record.
    await withLock(this.#folder, async () => {
      const earlier = await inBatches(paths, this.#versionOf);
      await work();
      const [at, later] = [Date.now(), await inBatches(paths, this.#versionOf)];
      const changes = paths.flatMap((path, index) => {
        const [before, after] = [earlier[index], later[index]];
        if (before === undefined || after === undefined || isSame(before, after)) return [];
        return { path: this.#absolute(path), before, after };
      });
      const edit = { version: 1, at, ...what, changes };
      // The files have changed all the same, and a checkpoint then goes by its usual signs.
      await this.#append(edit).catch(() => undefined);
    });
  }

  /** In the whole project, oldest first. */
  async since(time: number): Promise<OwnEdit[]> {
    const days = (await namesIn(this.#folder)).filter((day) => day >= dayOf(time)).sort();
    if (days.length === 0) return [];
    const edits: OwnEdit[] = [];
    await withLock(this.#folder, async () => {
      for (const day of days)
        await this.#fileOf(day).readNew((edit) => edits.push(edit as unknown as OwnEdit));
    });
    return edits.filter(({ at }) => at >= time);
  }

  /**
   * Takes the user's edits out of what a checkpoint has found. Of a file that both have changed,
   * there remain the steps before, between and after those edits.
   */
  async leaveOut(
    found: FileChange[],
    { openedAt, startedAt }: Beginning,
    nameOf: (absolute: string) => string | undefined,
  ): Promise<FileChange[]> {
    const byPath = new Map<string, TimedChange[]>();
    for (const { at, changes } of await this.since(openedAt)) {
      for (const change of changes) {
        const path = nameOf(change.path);
        if (path !== undefined) byPath.set(path, [...(byPath.get(path) ?? []), { ...change, at }]);
      }
    }
    if (byPath.size === 0) return found;
    const wholes = new Map(found.map((change) => [change.path, change]));
    const rest = await inBatches([...byPath], async ([path, edits]) => {
      const now = await this.#versionOf(path);
      const isAsLeft = now === undefined || isSame(now, edits.at(-1)?.after ?? null);
      // A file that ends as it began has no change, though the call may have wiped out an edit.
      const whole = wholes.get(path) ?? (isAsLeft ? undefined : { path, before: now, after: now });
      if (!whole) return [];
      // The first snapshot may already hold an edit, and the last may have come before one.
      const first = edits.findLastIndex(
        (it) => it.at <= startedAt && isSame(it.after, whole.before),
      );
      const isLate = isAsLeft && now !== undefined && !isSame(now, whole.after);
      const end = isLate ? edits.findLastIndex((it) => isSame(it.before, whole.after)) : -1;
      return stepsAround(whole, edits.slice(first + 1, end < 0 ? undefined : end));
    });
    return [...found.filter(({ path }) => !byPath.has(path)), ...rest.flat()];
  }

  /** `undefined` for what is not kept. */
  readonly #versionOf = async (path: string): Promise<FileVersion | null | undefined> => {
    const kept = await this.singleFiles.keep(path).catch(() => undefined);
    return typeof kept === 'string' ? undefined : kept;
  };

  #absolute(path: string): string {
    return resolve(this.#cwd, path) + (isFolder({ path }) ? '/' : '');
  }

  #fileOf(day: string): JsonlFile {
    return new JsonlFile(join(this.#folder, day));
  }

  async #append(edit: OwnEdit & { version: number }): Promise<void> {
    await this.#fileOf(dayOf(edit.at)).append(edit);
    const oldest = dayOf(edit.at - KEPT_DAYS * 86_400_000);
    for (const day of await namesIn(this.#folder))
      if (day < oldest) await rm(join(this.#folder, day), { force: true });
  }
}

function stepsAround(whole: FileChange, edits: FileChange[]): FileChange[] {
  const starts = [whole.before, ...edits.map(({ after }) => after)];
  const ends = [...edits.map(({ before }) => before), whole.after];
  return starts
    .map((before, index) => ({ ...whole, before, after: ends[index] ?? null }))
    .filter(({ before, after }) => !isSame(before, after));
}
