// The app itself: its command, its log and its diagnostics.
import * as z from 'zod';
import { define } from '../../engine/api/define';
import type { InstalledCommand } from '../../engine/workspace/context';

export const appCommands = {
  /** Puts `coppice` on PATH. */
  'app/installCommand': define<InstalledCommand>()('owner', {}),
  /** A text for a bug report, with no key and no conversation in it. */
  'app/diagnostics': define<string>()('owner', {}),
  /** Logs an error of the page. */
  'app/log': define()('owner', () => ({ text: z.string().max(10_000) })),
};
