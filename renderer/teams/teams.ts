import type { Backend } from '../backend/backend.svelte';
import type { TeamView } from '../backend/contract';
import { live } from '../ui/live.svelte';

export function teamsOf(backend: Backend, folder: string): TeamView[] {
  return live(backend, 'teams', { folder })?.teams ?? [];
}
