// The labels of the sessions that are in memory.
import { readLabel, type Label } from '../log/labels';
import type { SessionLog } from '../log/log';

const labels = new WeakMap<SessionLog, Label>();
const readings = new WeakMap<SessionLog, Promise<unknown>>();

export function labelOf(log: SessionLog): Label {
  return labels.get(log) ?? {};
}

/** One at a time, so that a slow reading cannot bring back an older label. */
export async function rereadLabel(log: SessionLog): Promise<void> {
  const { path } = log;
  if (path === null) return;
  const read = async () => labels.set(log, await readLabel(path));
  const reading = readings.get(log)?.then(read) ?? read();
  readings.set(log, reading);
  await reading;
}
