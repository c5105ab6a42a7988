import * as z from 'zod';
import type { AmbiguousWidth } from '../../../language/widths';
import { define, id } from '../../engine/api/define';

export interface TerminalTab {
  id: string;
  title: string;
  /** Terminals that were split from each other share a tab. Those above each other share a column. */
  tab: string;
  column: string;
  /** The terminal is shown elsewhere, so the pane does not turn to it unasked. */
  inBackground?: boolean;
  /** Guests may read it. */
  isShared?: boolean;
}

export type TerminalEvent =
  | {
      type: 'snapshot';
      viewerId: string;
      screen: string;
      columns: number;
      rows: number;
      ambiguousWidth: AmbiguousWidth;
    }
  | { type: 'width'; ambiguousWidth: AmbiguousWidth }
  /** The shell is held back until this is acknowledged. */
  | { type: 'output'; data: string };

export const terminalSize = () => ({
  columns: z.int().min(2).max(1000),
  rows: z.int().min(1).max(500),
});

export const terminalCommands = {
  /** With `unlessOpen`, returns the workspace's first terminal if it has one. */
  'terminal/open': define<TerminalTab>()('owner', () => ({
    sessionId: id,
    unlessOpen: z.optional(z.boolean()),
    split: z.optional(z.object({ from: id, side: z.enum(['right', 'below']) })),
    ...terminalSize(),
  })),
  'terminal/write': define()('owner', () => ({ terminalId: id, data: z.string().max(1_000_000) })),
  'terminal/resize': define()('owner', () => ({ terminalId: id, ...terminalSize() })),
  'terminal/close': define()('owner', { terminalId: id }),
  'terminal/acknowledge': define()('owner', () => ({ viewerId: id, characters: z.int().min(0) })),
};

export const terminalTopics = {
  /** The terminals of a session's workspace. The first look brings back those of the last run. */
  terminals: define<{ type: 'snapshot'; tabs: TerminalTab[] }>()('owner', { sessionId: id }),
  terminal: define<TerminalEvent>()('owner', { terminalId: id }),
};
