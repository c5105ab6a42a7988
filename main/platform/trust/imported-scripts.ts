// Scripts that an import has copied into the user's settings. The project wrote them, so they wait for trust.
import type { Settings } from '../config/schema';
import { digestOf } from './record';

/** How each of them starts. */
export const IMPORTED_START = 'export CONDUCTOR_ROOT_PATH=';

export function importedScripts({ file, settings }: { file: string; settings: Settings }) {
  return Object.entries(settings.worktree ?? {})
    .filter(([, value]) => isImported(value))
    .map(([name, value]) => ({ name: `worktree.${name}`, value }))
    .map((setting) => ({ ...setting, source: file, digest: digestOf(setting) }));
}

export function withoutImportedScripts(settings: Settings): Settings {
  if (!settings.worktree) return settings;
  const kept = Object.entries(settings.worktree).filter(([, value]) => !isImported(value));
  return { ...settings, worktree: Object.fromEntries(kept) };
}

function isImported(value: unknown): boolean {
  return typeof value === 'string' && value.startsWith(IMPORTED_START);
}
