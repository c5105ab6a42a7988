import { z } from 'zod';
import type { ImageBlock } from '../../core/messages';
import type { Words } from '../../core/text/phrase';
import { define, id } from '../../engine/api/define';
import type { PageSize } from '../../engine/workspace/context';

export type { PageSize };

export interface PreviewServer {
  /** As the server itself gives it. The workspace's page reaches it there. */
  address: string;
  /** The port of the machine's loopback that leads to it. */
  outerPort: number;
  /** False if only its word says that it is the workspace's. Then the user has to choose it. */
  isOwn: boolean;
}

export interface PreviewSite {
  /** Differs for each workspace. */
  key: string;
  /** The likeliest first. */
  servers: PreviewServer[];
  /** The hosts that the page has wanted, and that the user may allow. */
  blocked: string[];
}

export interface PageState {
  id: string;
  /** The host draws it, where the window places it. */
  isHosted: boolean;
  /** A page that has ended for being idle keeps its address. */
  isOpen: boolean;
  url: string;
  title: string;
  isLoading: boolean;
  canGoBack: boolean;
  canGoForward: boolean;
  /** Why it did not load. */
  problem: Words | null;
  size: PageSize | null;
  /** Since it was last loaded. */
  errors: number;
  dialog: { type: string; message: string; defaultValue: string } | null;
  isPointing: boolean;
  /** The latest call of the `browser` tool. */
  agent: { calls: number; doing: string; isActing: boolean } | null;
}

export interface LogEntry {
  /** Counts up. */
  number: number;
  /** `load` marks a new document, and `request` one that failed. */
  level: 'load' | 'log' | 'warning' | 'error' | 'request';
  text: string;
  /** `path:line`, where known. */
  source?: string;
  /** How often it came in a row. */
  times: number;
}

export interface PointedElement {
  url: string;
  selector: string;
  html: string;
  /** As CSS declarations, one a line. */
  styles: string;
  picture: ImageBlock | null;
}

export const PAGE_SIDE = { least: 200, most: 4000 };
export const LONGEST_ADDRESS = 4000;

/** With `hostId`, the page is this engine's and the session that machine's. */
const page = () => ({ sessionId: id, hostId: z.optional(id) });
const side = () => z.int().min(PAGE_SIDE.least).max(PAGE_SIDE.most);
/** What the user has chosen is allowed by that. */
const address = () => ({ url: z.string().max(LONGEST_ADDRESS), isChosen: z.boolean() });

export const previewCommands = {
  /** Returns once the page is on its way. `preview/page` tells how it goes. */
  'preview/open': define()('owner', () => ({ ...page(), ...address() })),
  'preview/go': define()('owner', () => ({ ...page(), to: z.enum(['back', 'forward', 'reload']) })),
  'preview/resize': define()('owner', () => ({
    ...page(),
    size: z.nullable(z.strictObject({ width: side(), height: side() })),
  })),
  /** Returns when the user has clicked an element, or has given up. */
  'preview/point': define<PointedElement | null>()('owner', page),
  'preview/stopPointing': define()('owner', page),
  /** No `text` dismisses the page's dialog. */
  'preview/answer': define()('owner', () => ({
    ...page(),
    text: z.optional(z.string().max(10_000)),
  })),
  'preview/clear': define()('owner', page),
  /** The user's mouse and keys, on the picture of a page. */
  'preview/input': define()('owner', () => ({
    ...page(),
    input: z.union([
      z.strictObject({
        mouse: z.enum(['move', 'down', 'up']),
        x: z.number(),
        y: z.number(),
        clicks: z.int().min(0).max(3),
      }),
      z.strictObject({ wheel: z.tuple([z.number(), z.number()]) }),
      z.strictObject({ key: z.string().max(100) }),
      z.strictObject({ text: z.string().max(100_000) }),
    ]),
  })),
  /** Lets the page reach a host that was blocked. `always` saves a rule for the project. */
  'preview/allow': define()('owner', () => ({
    sessionId: id,
    host: z.string().max(300),
    always: z.boolean(),
  })),
  /** For another machine's page: the address to load in place of `url`. */
  'preview/admit': define<string>()('owner', () => ({ sessionId: id, ...address() })),
  /** For another machine's page: the workspace's key. */
  'preview/key': define<string>()('owner', { sessionId: id }),
  /** For another machine's page: the port of the workspace's proxy, which then takes that password. */
  'preview/gate': define<number>()('owner', () => ({
    sessionId: id,
    password: z.string().min(32).max(100),
  })),
};

export const previewTopics = {
  preview: define<PreviewSite>()('owner', { sessionId: id }),
  /** A page does not end for being idle while this is followed. */
  'preview/page': define<PageState>()('owner', page),
  'preview/console': define<{ entries: LogEntry[] }>()('owner', page),
  /** The page as a JPEG, whenever it changes. */
  'preview/picture': define<{ picture: (PageSize & { data: string }) | null }>()('owner', page),
};
