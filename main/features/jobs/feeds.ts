// What a window is told as jobs come, print and go.
import { isDeepStrictEqual } from 'node:util';
import type { Dispose } from '../../core/emitter';
import { LineSettler } from '../../core/text/plain-text';
import { Coalescer } from '../../core/timing';
import { watchFolder } from '../../platform/files/watch-folder';
import type { JobOutputEvent } from './contract';
import type { WorkspaceJobs } from './jobs';
import { PART_NAME, readOutput } from './output';
import type { Job } from './records';

const LIST_EVERY_MS = 30;
const OUTPUT_EVERY_MS = 100;
// A window that is further behind than this skips to the end.
const MOST_SENT_BYTES = 100_000;

export function followJobs(jobs: WorkspaceJobs, emit: (jobs: Job[]) => void): Promise<Dispose> {
  let sent: Job[] | undefined;
  const next = async () => {
    const latest = await jobs.list();
    return isDeepStrictEqual(latest, sent) ? undefined : (sent = latest);
  };
  return follow({ everyMs: LIST_EVERY_MS, watch: (poke) => jobs.onChange(poke), next, emit });
}

export async function followOutput(
  jobs: WorkspaceJobs,
  id: number,
  emit: (event: JobOutputEvent) => void,
): Promise<Dispose> {
  await jobs.get(id);
  const folder = jobs.store.outputFolder(id);
  let settler = new LineSettler();
  let sent: number | undefined;
  const next = async (): Promise<JobOutputEvent | undefined> => {
    const wanted = { from: sent ?? 0, limit: MOST_SENT_BYTES, take: 'last' } as const;
    const { text, start, end } = await readOutput(folder, wanted);
    const goesOn = start === sent;
    sent = end;
    if (!goesOn) settler = new LineSettler();
    const shown = { lines: settler.push(text), open: settler.end() };
    if (!goesOn) return { type: 'snapshot', ...shown, isCut: start > 0 };
    return text ? { type: 'output', ...shown } : undefined;
  };
  const watch = (poke: () => void) => watchFolder(folder, PART_NAME, poke);
  return follow({ everyMs: OUTPUT_EVERY_MS, watch, next, emit });
}

/** Emits what `next` gives: at once, and soon after each change. */
async function follow<Event>(feed: {
  everyMs: number;
  watch: (poke: () => void) => Dispose | Promise<Dispose>;
  next: () => Promise<Event | undefined>;
  emit: (event: Event) => void;
}): Promise<Dispose> {
  let isOver = false;
  let sending: Promise<void> = Promise.resolve();
  const send = async () => {
    const event = await feed.next();
    if (event !== undefined && !isOver) feed.emit(event);
  };
  // What cannot be read now is read with the next change.
  const sender = new Coalescer(feed.everyMs, () => sending.then(send).catch(() => undefined));
  const unwatch = await feed.watch(() => sender.request());
  const dispose = () => {
    isOver = true;
    unwatch();
    sender.cancel();
  };
  await (sending = send()).catch((error: unknown) => {
    dispose();
    throw error;
  });
  return dispose;
}
