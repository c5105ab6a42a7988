// Where the panes stand: a tree of splits, whose leaves are groups of tabs. Nothing here changes a tree.
import type { PaneId } from '../ui/pane';

/** A pane, or the second of two conversations. */
export type Slot = PaneId | 'beside';
export type Side = 'left' | 'right' | 'top' | 'bottom';
export type Direction = 'horizontal' | 'vertical';

export interface Group {
  tabs: Slot[];
  front: Slot;
}

interface Part {
  area: Area;
  /** The shares of a split's parts add up to 1. */
  share: number;
}

interface Split {
  direction: Direction;
  parts: Part[];
}

export type Area = Group | Split;

/** Among the tabs of `by`, or at one side of it, with a share of its room. */
export type Place = { by: Slot[] } & ({ side: 'tab' } | { side: Side; share: number });

const LEAST_SHARE = 0.1;

const directionOf = (side: Side): Direction =>
  side === 'left' || side === 'right' ? 'horizontal' : 'vertical';

export const groupsIn = (area: Area): Group[] =>
  'tabs' in area ? [area] : area.parts.flatMap((part) => groupsIn(part.area));

export const slotsIn = (area: Area): Slot[] => groupsIn(area).flatMap(({ tabs }) => tabs);

export const groupOf = (area: Area, slot: Slot): Group | undefined =>
  groupsIn(area).find(({ tabs }) => tabs.includes(slot));

export const alone = (slot: Slot): Group => ({ tabs: [slot], front: slot });

/** Takes in the parts of splits that run the same way, so that each tree has one spelling. */
export function split(direction: Direction, given: Part[]): Area {
  const whole = given.reduce((sum, { share }) => sum + share, 0);
  const parts = given.flatMap(({ area, share }) =>
    ('parts' in area && area.direction === direction ? area.parts : [{ area, share: 1 }]).map(
      (part) => ({ area: part.area, share: (part.share * share) / whole }),
    ),
  );
  return parts.length === 1 && parts[0] ? parts[0].area : { direction, parts };
}

const mapParts = ({ direction, parts }: Split, change: (area: Area) => Area) =>
  split(
    direction,
    parts.map(({ area, share }) => ({ area: change(area), share })),
  );

/** The room of what goes falls to the neighbour that `placeOf` names, and so comes back whole. */
export function only(area: Area, stays: (slot: Slot) => boolean): Area | undefined {
  if ('tabs' in area) {
    const tabs = area.tabs.filter(stays);
    return tabs[0] && { tabs, front: tabs.includes(area.front) ? area.front : tabs[0] };
  }
  const parts: Part[] = [];
  let unclaimed = 0;
  for (const { area: child, share } of area.parts) {
    const [kept, last] = [only(child, stays), parts.at(-1)];
    if (kept) parts.push({ area: kept, share: share + (last ? 0 : unclaimed) });
    else if (last) last.share += share;
    else unclaimed += share;
  }
  return parts.length > 0 ? split(area.direction, parts) : undefined;
}

export function withFront(area: Area, slot: Slot): Area {
  if ('parts' in area) return mapParts(area, (child) => withFront(child, slot));
  return area.tabs.includes(slot) ? { ...area, front: slot } : area;
}

/** Puts the slot by the smallest area that holds all of `place.by`. */
function put(area: Area, slot: Slot, place: Place): Area {
  const holdsAll = (child: Area) => place.by.every((each) => slotsIn(child).includes(each));
  if ('parts' in area && area.parts.some((part) => holdsAll(part.area)))
    return mapParts(area, (child) => (holdsAll(child) ? put(child, slot, place) : child));
  if (place.side === 'tab') return 'tabs' in area ? { ...area, tabs: [...area.tabs, slot] } : area;
  const parts = [
    { area, share: 1 - place.share },
    { area: alone(slot), share: place.share },
  ];
  const leads = place.side === 'left' || place.side === 'top';
  return split(directionOf(place.side), leads ? parts.reverse() : parts);
}

export function moved(area: Area, slot: Slot, place: Place): Area {
  const rest = only(area, (each) => each !== slot);
  return rest ? withFront(put(rest, slot, place), slot) : area;
}

function placeOf(area: Area, slot: Slot): Place | undefined {
  if ('tabs' in area) {
    const mate = area.tabs.find((each) => each !== slot);
    return mate && { by: [mate], side: 'tab' };
  }
  const index = area.parts.findIndex((part) => groupOf(part.area, slot));
  const [own, neighbour] = [area.parts[index], area.parts[index === 0 ? 1 : index - 1]];
  if (!own || !neighbour) return undefined;
  const [before, after]: [Side, Side] =
    area.direction === 'horizontal' ? ['left', 'right'] : ['top', 'bottom'];
  return (
    placeOf(own.area, slot) ?? {
      by: slotsIn(neighbour.area),
      side: index === 0 ? before : after,
      share: own.share / (own.share + neighbour.share),
    }
  );
}

/** Adds the slots that only `model` has, each by the neighbour that it has there. */
export function completed(area: Area, model: Area): Area {
  return slotsIn(model).reduce((whole, slot) => {
    const present = slotsIn(whole);
    if (present.includes(slot)) return whole;
    const among = only(model, (each) => each === slot || present.includes(each));
    const place = among && placeOf(among, slot);
    return place ? put(whole, slot, place) : whole;
  }, area);
}

/** Changes the slot's share in the nearest split that runs this way. `undefined` if none does. */
export function resized(
  area: Area,
  slot: Slot,
  direction: Direction,
  step: number,
): Area | undefined {
  const own = 'parts' in area && area.parts.find((part) => groupOf(part.area, slot));
  if (!own) return undefined;
  const inner = resized(own.area, slot, direction, step);
  if (inner) return mapParts(area, (child) => (child === own.area ? inner : child));
  if (area.direction !== direction) return undefined;
  const share = Math.min(1 - LEAST_SHARE, Math.max(LEAST_SHARE, own.share + step));
  const others = (1 - share) / (1 - own.share);
  const parts = area.parts.map((part) => ({
    area: part.area,
    share: part === own ? share : part.share * others,
  }));
  return { direction, parts };
}

/** What can be used of a stored tree: each of the `known` slots at most once. */
export function parsed(stored: unknown, known: Slot[]): Area | undefined {
  const unplaced = new Set<unknown>(known);
  const read = (value: unknown, depth: number): Area | undefined => {
    const { tabs, front, direction, parts } = (value ?? {}) as Record<string, unknown>;
    if (Array.isArray(tabs)) {
      const own = tabs.filter((tab): tab is Slot => unplaced.delete(tab));
      return own[0] && { tabs: own, front: own.find((tab) => tab === front) ?? own[0] };
    }
    if (!Array.isArray(parts) || depth > known.length) return undefined;
    const usable = parts.flatMap((part: Partial<Part> | null) => {
      const area = read(part?.area, depth + 1);
      const share = Number(part?.share);
      return area ? { area, share: share > 0.01 && share < 1 ? share : 0.5 } : [];
    });
    if (usable.length === 0) return undefined;
    return split(direction === 'vertical' ? direction : 'horizontal', usable);
  };
  return read(stored, 0);
}
