// What the Extensions page of Settings shows of the plugins that bring servers, skills and hooks.
import type { Words } from './text/phrase';

interface Listed {
  name: string;
  /** What it does, or runs. */
  detail: Words;
  /** Where it is written. What is built in has none. */
  file?: string;
}

export interface ListedServer extends Listed {
  /** It is `idle` in a folder that has no session. */
  state:
    | 'connecting'
    | 'connected'
    | 'retrying'
    | 'failed'
    | 'needs_sign_in'
    | 'idle'
    | 'off'
    | 'left_out'
    | 'untrusted';
  tools: number;
  problem?: Words;
}

export interface Listings {
  servers: ListedServer[];
  skills: {
    /** `unused` names the fields of a command's file that have no effect. */
    items: (Listed & { unused?: string[] })[];
    problems: Words[];
  };
  hooks: { items: Listed[]; problems: Words[] };
}
