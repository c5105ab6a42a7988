import type { Plugin } from '../../core/plugin';
import type { Workspace } from '../workspace';

export function historyPlugin(_workspace: Workspace): Plugin {
  return () => undefined;
}
