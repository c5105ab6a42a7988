// Gets a row of the conversation on screen: paged in, unfolded and scrolled to.
import type { VirtualizerHandle } from 'virtua/svelte';
import type { Row } from '../backend/contract';
import type { Folds } from '../conversation/folds.svelte';
import type { Follower } from '../conversation/follower.svelte';
import type { Item } from '../conversation/items';
import type { Session } from '../conversation/session.svelte';
import { bringIntoView } from './highlights';

/** What a transcript lends to its find bar. */
export interface Stage {
  folds: Folds;
  follower: Follower;
  scroller(): HTMLElement | undefined;
  list(): VirtualizerHandle | undefined;
  loadUntil(isEnough: (page: Row[]) => boolean): Promise<void>;
}

interface Wish {
  rowId: string;
  /** The place within the row, once that is drawn. */
  range(): Range | undefined;
  isWanted(): boolean;
}

// The list learns the height of a row only by drawing it, so a place moves for a few frames.
const MOST_FRAMES = 90;
const STILL_FRAMES = 4;

export async function reveal(stage: Stage, session: Session, wish: Wish): Promise<void> {
  const { rowId } = wish;
  const isIn = (rows: Row[]) => rows.some(({ id }) => id === rowId);
  if (!isIn(session.rows)) await stage.loadUntil((page) => isIn(page) || !wish.isWanted());

  for (let frame = 0, still = 0; frame < MOST_FRAMES && still < STILL_FRAMES; frame++) {
    const [scroller, list] = [stage.scroller(), stage.list()];
    const index = session.items.findIndex((item) => rowIdsOf(item).includes(rowId));
    const item = session.items[index];
    if (!wish.isWanted() || !item) return;
    // Where everything fits, there is no end to leave.
    if (scroller && scroller.scrollHeight > scroller.clientHeight) stage.follower.following = false;
    for (const id of [item.id, rowId]) stage.folds.set(id, true);
    const element = scroller && elementOf(scroller, rowId);
    if (element) {
      // A long message of the user's keeps to itself whether it is shown whole.
      element.querySelector<HTMLElement>('article > [aria-expanded=false]')?.click();
      still = bringIntoView(wish.range() ?? element, scroller) ? 0 : still + 1;
    } else if (scroller && list) {
      // After it has made up for a row's height, the list draws nothing new until the position moves.
      scroller.scrollTop = list.getItemOffset(index) + (frame % 2);
    }
    await new Promise(requestAnimationFrame);
  }
}

export function elementOf(scroller: HTMLElement, rowId: string): Element | undefined {
  const id = CSS.escape(rowId);
  // A call may be one of several in its item.
  const heading = scroller.querySelector(`[data-fold="${id}"]`)?.parentElement;
  return heading?.parentElement ?? scroller.querySelector(`[data-item="${id}"]`) ?? undefined;
}

/** The ids of the rows from the top of what is on screen to the end. */
export function rowIdsFromView(stage: Stage, { items }: Session): Set<string> {
  const list = stage.list();
  return new Set(items.slice(list?.findItemIndex(list.getScrollOffset()) ?? 0).flatMap(rowIdsOf));
}

function rowIdsOf(item: Item): string[] {
  return item.kind === 'lookups' ? item.rows.map(({ id }) => id) : [item.id];
}
