import type { Plugin } from '../../core/plugin';
import type { Workspace } from '../workspace';

export function permissionCommands(_workspace: Workspace): Plugin {
  return () => undefined;
}
