import type { Job } from '../backend/contract';
import { t } from '../locale';

export type Tone = 'running' | 'done' | 'failed' | 'stopped';

export function standingOf({ end }: Job): { tone: Tone; text: string } {
  if (!end) return { tone: 'running', text: t.jobs.running };
  if (end.cause !== 'exited') {
    const tone = end.cause === 'failed' || end.cause === 'lost' ? 'failed' : 'stopped';
    return { tone, text: t.jobs.ends[end.cause] };
  }
  const text = end.signal ? t.jobs.signalled(end.signal) : t.jobs.exited(end.exitCode);
  return { tone: end.exitCode === 0 ? 'done' : 'failed', text };
}
