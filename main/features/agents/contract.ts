import * as z from 'zod';
import { define, path } from '../../engine/api/define';
import type { Obstacle } from '../../engine/session/hosting';
import type { AgentKind } from '../../platform/config/schema';

export interface ListedAgent {
  name: string;
  title: string;
  kind: AgentKind;
  /** The settings name it. */
  isSetUp: boolean;
  /** What keeps it from starting, as far as can be told without starting it. */
  obstacle: Obstacle | null;
}

export const agentCommands = {
  /** The known agents, installed or not, and those of the settings. Starts none. */
  'agent/list': define<ListedAgent[]>()('owner', () => ({ folder: z.optional(path) })),
};
