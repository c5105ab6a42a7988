import type { TaskView } from '../backend/contract';

export function isLive({ status }: TaskView): boolean {
  return status === 'running' || status === 'waiting';
}
