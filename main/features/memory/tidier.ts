// Decides when a session's words are due for tidying. The count is in its log, so it runs on
// through a chain of headless runs.
import type { Entry } from '../../engine/log/entries';
import { wordsIn } from '../../engine/log/message-parts';
import type { Session } from '../../engine/session/session';
import type { Ask, Background } from './background';
import type { Memory } from './notebook';
import { readOrders } from './orders';
import { tidy } from './tidying';

/** The ids of the last message that a tidying was tried for, and of the last that one has read. */
interface Marks {
  tried?: string;
  read?: string;
}

const KEY = 'memory.tidied';
const EVERY_TURNS = 5;
const MOST_MESSAGES = 20;
const MOST_BYTES = 24_000;

export class Tidier {
  #isBusy = false;

  constructor(
    private readonly session: Session,
    private readonly memory: Memory,
    private readonly background: Background,
  ) {}

  /** A tidying that is broken off stays due, unless it was the `lastTry`. */
  startIfDue({ lastTry = false } = {}): void {
    const { workspace, journal, handle } = this.session;
    const isWanted = workspace.configuration.settings.memory?.tidy !== false;
    if (!isWanted || journal.log.path === null || this.#isBusy) return;
    const marks = (handle.getState(KEY) ?? {}) as Marks;
    if (typedSince(journal.log.branch, marks.tried, EVERY_TURNS).length < EVERY_TURNS) return;

    const unread = typedSince(journal.log.branch, marks.read, MOST_MESSAGES);
    const latest = unread.at(-1)?.id;
    this.#isBusy = true;
    this.background.add(async (ask, stopped) => {
      try {
        const said = (await journal.log.whole(unread)).map(typedText);
        const hasRead = await this.#tidy(said, ask).catch(() => false);
        if (!hasRead && stopped.aborted && !lastTry) return;
        const value: Marks = { tried: latest, read: hasRead ? latest : marks.read };
        await journal.appendIfFree({ type: 'state', key: KEY, value });
      } finally {
        this.#isBusy = false;
      }
    });
  }

  async #tidy(messages: string[], ask: Ask): Promise<boolean> {
    const { options, handle } = this.session;
    // Orders are notes already, and one that the user has deleted since must not come back.
    const said = messages
      .map((text) => readOrders(text, { mayBePiped: options.unattended }).rest)
      .filter(Boolean);
    // As many bytes as the window has tokens fill a quarter of it, or half in Japanese.
    const room = Math.min(MOST_BYTES, handle.info().contextWindow ?? MOST_BYTES);
    return said.length === 0 || tidy(this.memory, said, room, ask);
  }
}

/** What the user has typed, as against what came from tools, Coppice or a guest. */
export function isTyped(entry: Entry): boolean {
  return entry.type === 'message' && entry.author === 'owner';
}

export function typedText(entry: Entry): string {
  return entry.type === 'message' ? wordsIn([entry.message]).join('\n') : '';
}

/** The latest typed messages after the entry with that id, oldest first. */
function typedSince(branch: readonly Entry[], id: string | undefined, most: number): Entry[] {
  const typed: Entry[] = [];
  for (let index = branch.length - 1; typed.length < most; index--) {
    const entry = branch[index];
    if (!entry || entry.id === id) break;
    if (isTyped(entry)) typed.unshift(entry);
  }
  return typed;
}
