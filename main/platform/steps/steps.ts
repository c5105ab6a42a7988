// The journal of steps that change a user's files: one file for each step that has not ended.
// Ending a step deletes its file, which works on a full disk too. Every later release must read it.
import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { parseObject } from '../../core/json';
import { CoppiceError, msg, wordsOf } from '../../core/text/phrase';
import type { Home } from '../config/home';
import { writeAtomically } from '../files/atomic-write';
import { ignoreMissing, namesIn } from '../files/entries';
import { isLocked, tryLock, withLock } from '../files/lock';
import { endMarked } from '../processes/marks';

export interface StepKind<Intent> {
  /** Small letters. */
  name: string;
  intent: z.ZodType<Intent>;
  /** Finishes the step or rolls it back, from any point. It may itself be cut short, and run again. */
  settle(intent: Intent, step: Step): Promise<void>;
}

export interface Step {
  id: string;
  startedAt: number;
  /** Its process has died. Otherwise its programs have ended by themselves. */
  isAbandoned: boolean;
  /** For the programs that it starts. Those that outlive a crash are ended before it is settled. */
  variables: Record<string, string>;
}

export function stepsFolder(home: Home, projectId: string): string {
  return join(home.projectFolder(projectId), 'steps');
}

/** Whether any step of any kind has not ended. It may be in good hands. */
export async function hasOpenSteps(folder: string): Promise<boolean> {
  return (await stepFilesIn(folder)).length > 0;
}

/** A project's steps of one kind. A process holds a step's lock for as long as it works on it. */
export class Steps<Intent> {
  constructor(
    private readonly folder: string,
    private readonly kind: StepKind<Intent>,
  ) {}

  /** If `work` fails, the step is settled at once, or else left to whoever comes next. */
  async run<Result>(intent: Intent, work: (step: Step) => Promise<Result>): Promise<Result> {
    const step = stepOf(`${this.kind.name}-${randomUUID()}`, Date.now(), false);
    const file = join(this.folder, `${step.id}.json`);
    const end = () => rm(file, { force: true });
    await mkdir(this.folder, { recursive: true });
    const unlock = await tryLock(file);
    try {
      const entry = { version: 1, startedAt: step.startedAt, intent };
      await writeAtomically(file, `${JSON.stringify(entry)}\n`, 0o600);
      const result = await work(step).catch(async (error: unknown) => {
        await this.kind.settle(intent, step).then(end, () => undefined);
        throw error;
      });
      await end();
      return result;
    } finally {
      await unlock?.();
      await rm(`${file}.lock`, { force: true });
    }
  }

  /** Whether a step waits to be settled. */
  async hasAbandoned(): Promise<boolean> {
    return (await this.#withAbandoned((files) => Promise.resolve(files.length > 0))) ?? false;
  }

  /** Settles the steps that nobody works on, latest first, and returns their intents. */
  async settle(): Promise<Intent[]> {
    const settled: Intent[] = [];
    await this.#withAbandoned(async (files) => {
      const found = (await Promise.all(files.map((file) => this.#read(file)))).flat();
      found.sort((a, b) => b.step.startedAt - a.step.startedAt);
      for (const { file, intent, step } of found) {
        await endMarked(`COPPICE_STEP=${step.id}`);
        await this.kind.settle(intent, step).catch((error: unknown) => {
          const problem = msg`A step that was cut short cannot be settled: ${wordsOf(error)}`;
          const remedy = msg`Mend that and try again, or delete ${file} to leave things as they are.`;
          throw new CoppiceError('storage', msg`${problem}\n${remedy}`, { cause: error });
        });
        await rm(file, { force: true });
        settled.push(intent);
      }
    });
    return settled;
  }

  /** One caller at a time, so that nobody goes on while another is still settling. */
  async #withAbandoned<Result>(work: (files: string[]) => Promise<Result>) {
    const own = async () =>
      (await stepFilesIn(this.folder)).filter((name) => name.startsWith(`${this.kind.name}-`));
    if ((await own()).length === 0) return undefined;
    return withLock(join(this.folder, this.kind.name), async () => {
      const files: string[] = [];
      for (const name of await own())
        if (!(await isLocked(join(this.folder, name)))) files.push(join(this.folder, name));
      return work(files);
    });
  }

  /** Nothing if the step ended just before its lock was tried. */
  async #read(file: string) {
    const text = await readFile(file, 'utf8').catch(ignoreMissing);
    if (text === undefined) return [];
    const entry = z.object({ version: z.literal(1), startedAt: z.number(), intent: z.unknown() });
    const { data } = entry.safeParse(parseObject(text));
    const intent = this.kind.intent.safeParse(data?.intent);
    if (!data || !intent.success)
      throw CoppiceError.storage`${file} is damaged, or was written by a newer Coppice.`;
    const step = stepOf(basename(file, '.json'), data.startedAt, true);
    return [{ file, intent: intent.data, step }];
  }
}

function stepOf(id: string, startedAt: number, isAbandoned: boolean): Step {
  return { id, startedAt, isAbandoned, variables: { COPPICE_STEP: id } };
}

async function stepFilesIn(folder: string): Promise<string[]> {
  return (await namesIn(folder)).filter((name) => name.endsWith('.json'));
}
