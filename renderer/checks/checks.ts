import type { Backend } from '../backend/backend.svelte';
import type { CheckView } from '../backend/contract';
import { live } from '../ui/live.svelte';

export type CheckState = 'waiting' | 'running' | 'passed' | 'failed' | 'unprepared' | 'stale';

export function checkOf(backend: Backend, folder: string, name: string): CheckView | undefined {
  return live(backend, 'checks', { folder })?.checks.find((check) => check.name === name);
}

/** `undefined` if it has never run. */
export function stateOf(check: CheckView | undefined): CheckState | undefined {
  if (check && check.state !== 'idle') return check.state;
  if (!check?.latest) return undefined;
  const { stale, passed, problem } = check.latest;
  return stale ? 'stale' : passed ? 'passed' : problem ? 'unprepared' : 'failed';
}
