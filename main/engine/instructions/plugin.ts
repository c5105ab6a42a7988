import type { Plugin } from '../../core/plugin';
import type { Workspace } from '../workspace';

export function instructionsPlugin(_workspace: Workspace): Plugin {
  return () => undefined;
}
