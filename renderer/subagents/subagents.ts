import type { SubagentView } from '../backend/contract';

export function isLive({ status }: SubagentView): boolean {
  return status === 'running' || status === 'waiting';
}
