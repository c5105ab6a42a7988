// Lumino draws the tabs and the dividers, and lets them be dragged. Its widgets only hold places:
// the panes lie over them, and so are never moved in the document, which would reload a frame.
import { MessageLoop, type Message } from '@lumino/messaging';
import { DockPanel, Widget, type DockLayout } from '@lumino/widgets';

import { t } from '../locale';
import { slotsIn, split, type Area, type Slot } from './arrangement';
import './dock.css';
import type { Box } from './layout.svelte';

const KEY_STEP = 24;
const STEPS: Record<string, [x: number, y: number] | undefined> = {
  ArrowLeft: [-KEY_STEP, 0],
  ArrowRight: [KEY_STEP, 0],
  ArrowUp: [0, -KEY_STEP],
  ArrowDown: [0, KEY_STEP],
};

export interface Tab {
  label: string;
  closable: boolean;
  className: string;
}

interface DockHooks {
  placed(boxes: Partial<Record<Slot, Box>>): void;
  /** The user has moved a tab or a divider, or brought a tab to the front. */
  arranged(area: Area): void;
  dragging(isDragging: boolean): void;
  chosen(slot: Slot): void;
  closed(slot: Slot): void;
  doubleClicked(slot: Slot): void;
}

export const frameIdOf = (slot: Slot) => `pane-${slot}`;

class Holder extends Widget {
  constructor(
    readonly slot: Slot,
    private readonly hooks: DockHooks,
  ) {
    super();
    this.node.setAttribute('aria-owns', frameIdOf(slot));
  }

  get box(): Box {
    const read = (name: keyof Box) => parseFloat(this.node.style[name]);
    return { left: read('left'), top: read('top'), width: read('width'), height: read('height') };
  }

  protected override onActivateRequest(): void {
    this.hooks.chosen(this.slot);
  }

  protected override onCloseRequest(): void {
    this.hooks.closed(this.slot);
  }
}

class Panel extends DockPanel {
  onlaidout?: () => void;

  override processMessage(message: Message): void {
    super.processMessage(message);
    if (message.type === 'update-request' || message.type === 'resize') this.onlaidout?.();
  }
}

export class Dock {
  readonly #panel: Panel;
  readonly #holders = new Map<Slot, Holder>();
  readonly #listening = new AbortController();
  #isDrawing = false;

  constructor(
    host: HTMLElement,
    private readonly hooks: DockHooks,
  ) {
    const renderer = { createTabBar: () => this.#tabBar(), createHandle: () => this.#divider() };
    this.#panel = new Panel({ spacing: 1, renderer });
    this.#panel.onlaidout = () => this.#report();
    this.#panel.layoutModified.connect(() => this.#tellArrangement());
    Widget.attach(this.#panel, host);
    // Lumino has yet to find what is under the pointer when this hears of its release.
    const release = () => setTimeout(() => hooks.dragging(false));
    for (const type of ['pointerup', 'pointercancel'])
      addEventListener(type, release, { capture: true, signal: this.#listening.signal });
  }

  draw(area: Area, { tabsMovable }: { tabsMovable: boolean }): void {
    this.#isDrawing = true;
    this.#panel.tabsMovable = tabsMovable;
    this.#panel.restoreLayout({ main: this.#configOf(area) });
    MessageLoop.flush();
    this.#isDrawing = false;
  }

  name(area: Area, tabOf: (slot: Slot) => Tab): void {
    for (const slot of slotsIn(area)) {
      const tab = tabOf(slot);
      Object.assign(this.#holder(slot).title, tab, { caption: tab.label });
    }
  }

  dispose(): void {
    this.#listening.abort();
    // Svelte may have taken the host out of the page already, where `Widget.detach` would throw.
    MessageLoop.sendMessage(this.#panel, Widget.Msg.BeforeDetach);
    this.#panel.node.remove();
    MessageLoop.sendMessage(this.#panel, Widget.Msg.AfterDetach);
    this.#panel.dispose();
    this.hooks.dragging(false);
  }

  #holder(slot: Slot): Holder {
    const holder = this.#holders.get(slot) ?? new Holder(slot, this.hooks);
    this.#holders.set(slot, holder);
    return holder;
  }

  #configOf(area: Area): DockLayout.AreaConfig {
    if ('tabs' in area) {
      const widgets = area.tabs.map((slot) => this.#holder(slot));
      return { type: 'tab-area', widgets, currentIndex: area.tabs.indexOf(area.front) };
    }
    return {
      type: 'split-area',
      orientation: area.direction,
      children: area.parts.map((part) => this.#configOf(part.area)),
      sizes: area.parts.map(({ share }) => share),
    };
  }

  #tellArrangement(): void {
    if (this.#isDrawing) return;
    const { main } = this.#panel.saveLayout();
    if (main) this.hooks.arranged(areaOf(main));
  }

  #report(): void {
    const inFront = [...this.#panel.selectedWidgets()] as Holder[];
    this.hooks.placed(Object.fromEntries(inFront.map(({ slot, box }) => [slot, box])));
    const { offsetWidth, offsetHeight } = this.#panel.node;
    for (const divider of this.#panel.handles()) {
      const isUpright = divider.dataset.orientation === 'horizontal';
      const { left, top } = divider.style;
      const share = isUpright ? parseFloat(left) / offsetWidth : parseFloat(top) / offsetHeight;
      divider.ariaOrientation = isUpright ? 'vertical' : 'horizontal';
      divider.ariaValueNow = String(Math.round(share * 100));
    }
  }

  #tabBar() {
    const bar = DockPanel.defaultRenderer.createTabBar();
    bar.tabDetachRequested.connect(() => this.hooks.dragging(true));
    bar.node.addEventListener('dblclick', () => {
      if (bar.currentTitle) this.hooks.doubleClicked((bar.currentTitle.owner as Holder).slot);
    });
    return bar;
  }

  #divider(): HTMLDivElement {
    const divider = DockPanel.defaultRenderer.createHandle();
    Object.assign(divider, { role: 'separator', tabIndex: 0, ariaLabel: t.panes.resize });
    divider.addEventListener('pointerdown', ({ button }) => this.hooks.dragging(button === 0));
    divider.addEventListener('keydown', (event) => {
      const step = STEPS[event.key];
      if (!step || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const layout = this.#panel.layout as DockLayout;
      layout.moveHandle(divider, divider.offsetLeft + step[0], divider.offsetTop + step[1]);
      MessageLoop.flush();
      this.#tellArrangement();
    });
    return divider;
  }
}

function areaOf(config: DockLayout.AreaConfig): Area {
  if (config.type === 'split-area') {
    const parts = config.children.map((child, index) => ({
      area: areaOf(child),
      share: config.sizes[index] ?? 1,
    }));
    return split(config.orientation, parts);
  }
  const tabs = (config.widgets as Holder[]).map(({ slot }) => slot);
  return { tabs, front: tabs[config.currentIndex] ?? 'conversation' };
}
