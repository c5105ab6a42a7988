// Runs one job, in the engine or in a supervisor.
import pLimit from 'p-limit';
import { msg, PhrasedError, sentences, wordsOf, type Words } from '../../core/text/phrase';
import { CodeStripper } from '../../core/text/plain-text';
import type { ProcessAccess } from '../../core/tools';
import { knownKeys } from '../../platform/secrets/known-keys';
import { guardedProcesses } from '../../platform/secrets/tool-guards';
import { OutputWriter } from './output';
import type { Job, JobEnd, StopCause } from './records';
import type { JobStore } from './store';

export interface Running {
  /** Resolves once its end is on record. Never rejects. */
  ended: Promise<JobEnd>;
  stop(cause: StopCause, remark?: Words): void;
}

interface Controls {
  stop: Running['stop'];
  setForwards: (forwards: Job['forwards']) => void;
}

export type Processes = (signal: AbortSignal, controls: Controls) => ProcessAccess;

// The record is for lists, and the log of the session has the whole command.
const LONGEST_RECORDED_COMMAND = 4000;

/** Resolves once the job is on record. `processes` must end what it starts if the signal aborts. */
export async function runJob(
  store: JobStore,
  job: Job,
  processes: Processes,
  reach?: string,
): Promise<Running> {
  const command = knownKeys.mask(job.command).slice(0, LONGEST_RECORDED_COMMAND).toWellFormed();
  const record = { ...job, command };
  const unlock = await store.lock(job.id);
  if (!unlock) throw new PhrasedError(msg`Job ${job.id} is running already.`);
  await store.save(record).catch(async (error: unknown) => {
    await unlock();
    throw error;
  });

  const stopper = new AbortController();
  const stop: Running['stop'] = (cause, remark) => stopper.abort({ cause, remark });
  const unwatch = store.onStopRequest(job.id, stop);
  const { signal } = stopper;
  const inTurn = pLimit(1);
  const write = async (changes: Partial<Job>) => {
    if (await store.has(job.id)) await store.save({ ...record, ...changes });
  };
  const save = (changes: Partial<Job>) => inTurn(() => write(changes)).catch(() => undefined);
  const controls: Controls = { stop, setForwards: (forwards) => void save({ forwards }) };
  const finish = async (end: JobEnd) => {
    unwatch();
    // Where this fails, the job is taken for lost.
    await save({ end });
    await unlock().catch(() => undefined);
    return end;
  };
  const output = new OutputWriter(store.outputFolder(job.id));
  const ended = execute({ ...job, reach }, () => processes(signal, controls), output, signal);
  return { stop, ended: ended.then(finish) };
}

async function execute(
  { command, sandbox, reach }: Job & { reach: string | undefined },
  processes: () => ProcessAccess,
  output: OutputWriter,
  signal: AbortSignal,
): Promise<JobEnd> {
  const [stripper, mask] = [new CodeStripper(), knownKeys.stream()];
  let end: Omit<JobEnd, 'at'>;
  try {
    // What it puts in the background with `&` is part of the job.
    const outcome = await guardedProcesses(processes()).shell(`trap wait EXIT; ${command}`, {
      unsandboxed: sandbox === 'outside',
      reach,
      onOutput: (raw) => output.write(mask.write(stripper.push(raw))),
    });
    end = {
      cause: 'exited',
      exitCode: outcome.exitCode ?? undefined,
      signal: outcome.signal ?? undefined,
      remark: [outcome.notice, outcome.blocked].filter(Boolean).join(' '),
    };
  } catch (error) {
    end = { cause: 'failed', remark: wordsOf(error) };
  }
  if (signal.aborted) end = signal.reason as typeof end;
  await output.write(mask.end());
  await output.close();
  const loss = output.problem && msg`Some of its output could not be saved: ${output.problem}`;
  const remark = sentences(end.remark, loss) || undefined;
  return { ...end, remark, at: Date.now() };
}
