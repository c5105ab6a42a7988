import type { Backend } from '../backend/backend.svelte';
import type { TeamView, WorktreeView } from '../backend/contract';
import { live } from '../ui/live.svelte';

export function teamsOf(backend: Backend, folder: string): TeamView[] {
  return live(backend, 'teams', { folder })?.teams ?? [];
}

/** The names to land. A lead with no work of its own yet must still take its members' work on. */
export function withLeads(chosen: WorktreeView[], resting: WorktreeView[]): string[] {
  const all = new Set(chosen);
  // The loop also reaches those that it adds.
  for (const { base } of all) for (const each of resting) if (each.branch === base) all.add(each);
  return [...new Set([...all].map(({ name }) => name))];
}
