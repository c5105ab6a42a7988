// What can be done with a pane without dragging it. Its menu and the palette both offer this.
import { t } from '../locale';
import type { App } from './app.svelte';
import {
  groupOf,
  groupsIn,
  moved,
  resized,
  slotsIn,
  type Area,
  type Side,
  type Slot,
} from './arrangement';
import { isSeat } from './layout.svelte';
import { PANES } from './panes';

const SIDES: Side[] = ['left', 'right', 'top', 'bottom'];
const RESIZINGS = [
  ['wider', 'horizontal', 0.1],
  ['narrower', 'horizontal', -0.1],
  ['taller', 'vertical', 0.1],
  ['shorter', 'vertical', -0.1],
] as const;

export function titleOf({ seats, navigator }: App, slot: Slot): string {
  if (!isSeat(slot)) return PANES.find(({ id }) => id === slot)?.title ?? '';
  if (!seats.isPaired) return t.panes.conversation;
  const summary = navigator.overview.session(seats.sessionIn(slot)?.id ?? '');
  return summary?.title || t.conversation.untitled;
}

export function close(app: App, slot: Slot): void {
  app.layout.hide(slot);
  if (isSeat(slot)) app.seats.vacate(slot);
  app.focusConversation();
}

export function paneCommands(app: App, slot: Slot): { label: string; run: () => void }[] {
  const { layout, seats } = app;
  if (!layout.docked) return [];
  const offered = layout.isMaximised ? [] : arrangementsOf(app, slot);
  return [
    ...offered.map(([label, area]) => ({ label, run: () => layout.arrange(area) })),
    ...(isSeat(slot) && !seats.isPaired
      ? []
      : [{ label: t.common.close, run: () => close(app, slot) }]),
  ];
}

function arrangementsOf(app: App, slot: Slot): [label: string, area: Area][] {
  const { open } = app.layout;
  const othersIn = (area: Area = open) => slotsIn(area).filter((each) => each !== slot);
  const mates = othersIn(groupOf(open, slot));
  // A tab leaves its group for that group's side. A pane that is alone goes to the window's.
  const moves = SIDES.map((side): [string, Area] =>
    mates.length > 0
      ? [t.panes.split[side], moved(open, slot, { by: mates, side, share: 0.5 })]
      : [t.panes.move[side], moved(open, slot, { by: othersIn(), side, share: 1 / 3 })],
  );
  const joinings = groupsIn(open)
    .filter(({ tabs }) => !tabs.includes(slot))
    .map(({ front }): [string, Area] => [
      t.panes.join(titleOf(app, front)),
      moved(open, slot, { by: [front], side: 'tab' }),
    ]);
  const resizings = RESIZINGS.flatMap(([name, direction, step]): [string, Area][] => {
    const area = resized(open, slot, direction, step);
    return area ? [[t.panes[name], area]] : [];
  });
  return [...moves, ...joinings, ...resizings];
}
