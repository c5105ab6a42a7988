import { narrow } from '../ui/media.svelte';
import type { PaneId, PaneView, ShowOptions } from '../ui/pane';
import type { Services } from '../ui/services';
import { Stored } from '../ui/stored.svelte';
import {
  alone,
  completed,
  groupOf,
  groupsIn,
  only,
  parsed,
  slotsIn,
  split,
  withFront,
  type Area,
  type Slot,
} from './arrangement';
import type { PaneRow } from './panes';

/** In pixels: 80 columns of a terminal, with its margin and its scroll bar. */
const SHELL_WIDTH = 612;
const LEAST_CONVERSATION_WIDTH = 400;

/** What the machine on screen has to show. */
interface Scene extends Services {
  seats: { isPaired: boolean; activeSeat: Slot };
}

/** In pixels, within the room that the panes share. */
export type Box = Record<'left' | 'top' | 'width' | 'height', number>;

export const isSeat = (slot: Slot) => slot === 'conversation' || slot === 'beside';

class PaneState implements PaneView {
  readonly isOpen: Stored<boolean>;
  wantsFocus = $state(false);

  constructor(
    { id, startsOpen = false }: Pick<PaneRow, 'id' | 'startsOpen'>,
    private readonly isInView: () => boolean,
  ) {
    this.isOpen = new Stored(`layout.${id}`, startsOpen);
  }

  get isVisible(): boolean {
    return this.isInView();
  }
}

/** Which panes are shown, where, and how large. */
export class Layout {
  readonly sidebarWidth = new Stored('layout.sidebarWidth', 248);
  readonly panes: ReadonlyMap<Slot, PaneState>;
  scene = $state.raw<() => Scene>();
  /** The width of the room that the panes share. */
  width = $state(0);
  /** Where the dock has last drawn each pane. */
  boxes = $state.raw<Partial<Record<Slot, Box>>>({});
  isDragging = $state(false);
  readonly #sidebarIsOpen = new Stored('layout.sidebar', true);
  readonly #forOne = new Stored<object>('layout.oneAgent', {});
  readonly #forTwo = new Stored<object>('layout.twoAgents', {});
  readonly #maximised = new Stored<string>('layout.maximised', '');
  #tab = $state<PaneId>('conversation');
  #lastUsed = $state<Slot>('conversation');
  #drawerIsOpen = $state(false);
  #isCleared = $state(false);
  // The next session clears the layout before the last one lets go. As state, this would
  // show that one's teardown its earlier value.
  #clearings: symbol[] = [];

  readonly #isPaired = $derived(this.scene?.().seats.isPaired ?? false);
  readonly #activeSeat = $derived(this.scene?.().seats.activeSeat ?? 'conversation');
  /** Closed panes are in it too, and so come back where they were. */
  readonly #whole = $derived.by(() => {
    const initial = this.#initial();
    return completed(parsed(this.#stored.value, slotsIn(initial)) ?? initial, initial);
  });
  /** The panes that have a tab. */
  readonly open = $derived(
    only(this.#whole, (slot) => this.#isOpen(slot)) ?? alone('conversation'),
  );
  readonly #maximisedGroup = $derived(
    groupsIn(this.open).length > 1 ? groupOf(this.open, this.#maximised.value as Slot) : undefined,
  );
  /** What the dock draws. A narrow window needs none, and nor does a conversation alone. */
  readonly docked = $derived(
    this.tabbed || slotsIn(this.open).length === 1
      ? undefined
      : (this.#maximisedGroup ?? this.open),
  );

  constructor(
    private readonly rows: Pick<PaneRow, 'id' | 'startsOpen' | 'startsBelow' | 'isAvailable'>[],
  ) {
    const isInView = (id: PaneId) => this.shows(id) && !this.isDragging && !this.#isUnderDrawer;
    this.panes = new Map(rows.map((row) => [row.id, new PaneState(row, () => isInView(row.id))]));
  }

  /** Whether the panes are tabs of the title bar, and the sidebar is a drawer. */
  get tabbed(): boolean {
    return narrow.matches;
  }

  get showsSidebar(): boolean {
    return this.tabbed ? this.#drawerIsOpen : this.#sidebarIsOpen.value;
  }

  get isMaximised(): boolean {
    return this.#maximisedGroup !== undefined;
  }

  /** The pane that the palette arranges: the one that was last used, if it is still in view. */
  get current(): Slot {
    const inView = this.#inView;
    const likely = [this.#lastUsed, this.#activeSeat];
    return likely.find((slot) => inView.includes(slot)) ?? inView[0] ?? 'conversation';
  }

  set current(slot: Slot) {
    this.#lastUsed = slot;
  }

  /** Leaves the conversation alone, until a pane is asked for. Returns the way to end that. */
  clear(): () => void {
    const own = Symbol();
    this.#setClearings([...this.#clearings, own]);
    return () => this.#setClearings(this.#clearings.filter((each) => each !== own));
  }

  /** Whether the slot is on screen, and not behind another. */
  isInFront(slot: Slot): boolean {
    return this.#inView.includes(slot);
  }

  shows(id: PaneId): boolean {
    return this.isInFront(this.#slotOf(id));
  }

  show(id: PaneId, { focus = true }: ShowOptions = {}): void {
    const slot = this.#slotOf(id);
    const pane = this.panes.get(slot);
    if (!pane && !isSeat(slot)) return;
    const used = this.current;
    if (pane) this.#setClearings([]);
    if (pane && !this.tabbed) pane.isOpen.value = true;
    // A pane that comes unasked does not cover the one that the user is working in.
    if (!focus)
      return this.#bringForward(groupOf(this.open, used)?.tabs.includes(slot) ? used : slot);
    [this.#tab, this.#lastUsed, this.#drawerIsOpen] = [id, slot, false];
    for (const each of this.panes.values()) each.wantsFocus = each === pane;
    this.#bringForward(slot);
    if (!this.tabbed && !this.isInFront(slot)) this.#maximised.value = '';
  }

  hide(slot: Slot): void {
    const pane = this.panes.get(slot);
    if (this.tabbed) this.show('conversation');
    else if (pane) pane.isOpen.value = false;
    if (this.#maximised.value === slot) this.#maximised.value = '';
  }

  toggle(id: PaneId): void {
    if (this.shows(id)) this.hide(id);
    else this.show(id);
  }

  toggleMaximised(slot = this.current): void {
    this.#maximised.value = this.isMaximised ? '' : slot;
  }

  /** Takes over a new arrangement of the panes that are docked. */
  arrange(area: Area): void {
    if (this.isMaximised && 'tabs' in area) this.#bringForward(area.front);
    else this.#stored.value = completed(area, this.#whole);
  }

  reset(): void {
    [this.#forOne.value, this.#forTwo.value, this.#maximised.value] = [{}, {}, ''];
    for (const { isOpen } of this.panes.values()) isOpen.reset();
    this.sidebarWidth.reset();
    this.#sidebarIsOpen.reset();
  }

  toggleSidebar(): void {
    if (this.tabbed) this.#drawerIsOpen = !this.#drawerIsOpen;
    else this.#sidebarIsOpen.value = !this.#sidebarIsOpen.value;
  }

  resizeSidebar(width: number): void {
    this.sidebarWidth.value = Math.min(420, Math.max(180, Math.round(width)));
  }

  get #stored(): Stored<object> {
    return this.#isPaired ? this.#forTwo : this.#forOne;
  }

  get #isUnderDrawer(): boolean {
    return this.tabbed && this.#drawerIsOpen;
  }

  get #inView(): Slot[] {
    if (!this.tabbed) return groupsIn(this.docked ?? this.open).map(({ front }) => front);
    const isThere = !this.#isCleared && this.#isAvailable(this.#tab);
    return [this.#slotOf(isThere ? this.#tab : 'conversation')];
  }

  #slotOf(id: PaneId): Slot {
    return id === 'conversation' ? this.#activeSeat : id;
  }

  #isAvailable(slot: Slot): boolean {
    const { isAvailable } = this.rows.find(({ id }) => id === slot) ?? {};
    return !this.scene || !isAvailable || isAvailable(this.scene());
  }

  #isOpen(slot: Slot): boolean {
    if (isSeat(slot)) return true;
    return !this.#isCleared && this.#isAvailable(slot) && !!this.panes.get(slot)?.isOpen.value;
  }

  #setClearings(clearings: symbol[]): void {
    [this.#clearings, this.#isCleared] = [clearings, clearings.length > 0];
  }

  #bringForward(slot: Slot): void {
    if (!this.tabbed && groupOf(this.open, slot)?.front !== slot)
      this.#stored.value = withFront(this.#whole, slot);
  }

  /** One agent has its panes at its side, above each other. Two have them below, side by side. */
  #initial(): Area {
    const groups = [false, true].flatMap((isBelow) => {
      const tabs = this.rows.filter((row) => !!row.startsBelow === isBelow).map(({ id }) => id);
      return tabs[0] ? { area: { tabs, front: tabs[0] }, share: isBelow ? 0.4 : 0.6 } : [];
    });
    const halves = (areas: Area[]) =>
      split(
        'horizontal',
        areas.map((area) => ({ area, share: 1 })),
      );
    if (this.#isPaired)
      return split('vertical', [
        { area: halves([alone('conversation'), alone('beside')]), share: 0.66 },
        { area: halves(groups.map(({ area }) => area)), share: 0.34 },
      ]);
    const wanted = Math.min(SHELL_WIDTH, this.width - LEAST_CONVERSATION_WIDTH);
    const share = Math.max(0.5, wanted / Math.max(1, this.width));
    return split('horizontal', [
      { area: alone('conversation'), share: 1 - share },
      { area: split('vertical', groups), share },
    ]);
  }
}
