import * as z from 'zod';
import type { Words } from '../../core/text/phrase';
import { define, path } from '../../engine/api/define';

export interface ImportItem {
  /** Changes with what the item would bring, so that only what was previewed is taken. */
  id: string;
  kind: 'server' | 'script' | 'sessions';
  /** Such as "Claude Code". */
  from: string;
  /** A server's name, a script's setting, or the name of the project that sessions belong to. */
  name: string;
  /** The command or address, without its secrets. Empty for sessions. */
  detail: string;
  /** The project that it is for. Without one, it is for all. */
  folder?: string;
  /** `present` is in Coppice already. */
  state: 'new' | 'imported' | 'present' | 'left_out';
  /** Of sessions: how many the state is about. */
  count?: number;
  note?: Words;
}

export interface ImportReport {
  items: ImportItem[];
  /** The files that could not be read. */
  problems: Words[];
}

const scope = () => ({
  /** The project whose scripts are wanted. Without it, all that the window lists. */
  folder: z.optional(path),
  sessions: z.boolean(),
});

export const importCommands = {
  'import/preview': define<ImportReport>()('owner', scope),
  /** Without `only`, takes all that is new. */
  'import/run': define<ImportReport>()('owner', () => ({
    ...scope(),
    only: z.optional(z.array(z.string().max(64)).max(10_000)),
  })),
  /** Ends the offer. */
  'import/putOff': define()('owner', {}),
};

export const importTopics = {
  /** One event. It is due if the user has never answered, and there is something to take. */
  'import/offer': define<{ isDue: boolean }>()('owner', {}),
};
