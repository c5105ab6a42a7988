import type { ThinkingLevel } from '../../core/models';
import type { Mode } from '../../core/permissions';
import { define, id, path } from '../../engine/api/define';

export interface Figures {
  /** In US dollars. `null` if a price is unknown. */
  cost: number | null;
  /** What it has changed. `null` in a worktree, whose progress tells that. */
  lines: { files: number; added: number; removed: number } | null;
}

export const boardCommands = {
  'session/figures': define<Figures>()('viewer', { sessionId: id }),
  /** What the settings give a new agent in that folder. */
  'session/defaults': define<{ model?: string; thinking?: ThinkingLevel; mode: Mode }>()('owner', {
    folder: path,
  }),
};
