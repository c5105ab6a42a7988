import { resizeTo, stored } from './browser';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { moved, resized, slotsIn } from '../../renderer/app/arrangement';
import { Layout } from '../../renderer/app/layout.svelte';
import { agentNumberOf, isPressed } from '../../renderer/app/shortcuts';

const ROWS = [
  { id: 'changes', startsOpen: true },
  { id: 'terminal', startsOpen: true, startsBelow: true },
  { id: 'third' },
];
const shownIn = (layout) =>
  ['conversation', ...ROWS.map(({ id }) => id)].filter((id) => layout.shows(id));

/** Tabs as `a+b` with the front one starred, splits as `[a | b]` or `[a / b]`, shares in percent. */
function picture(area) {
  if (area.tabs)
    return area.tabs
      .map((tab) => (tab === area.front && area.tabs.length > 1 ? `${tab}*` : tab))
      .join('+');
  const parts = area.parts.map((part) => `${picture(part.area)} ${Math.round(part.share * 100)}`);
  return `[${parts.join(area.direction === 'horizontal' ? ' | ' : ' / ')}]`;
}
const INITIAL = '[conversation 50 | [changes 60 / terminal 40] 50]';

test('panes are tabbed, split, resized and maximised, and all of it is remembered until a reset', () => {
  const layout = new Layout(ROWS);
  const pictures = () => [layout, new Layout(ROWS)].map(({ docked }) => picture(docked));
  const expectBoth = (expected) => expect(pictures()).toEqual([expected, expected]);
  expectBoth(INITIAL);
  layout.toggle('third');
  expectBoth('[conversation 50 | [changes+third* 60 / terminal 40] 50]');
  expect(ROWS.map(({ id }) => layout.panes.get(id).isVisible)).toEqual([false, true, true]);
  layout.arrange(moved(layout.open, 'third', { by: ['conversation'], side: 'top', share: 0.3 }));
  layout.arrange(resized(layout.open, 'terminal', 'horizontal', 0.1));
  expectBoth('[[third 30 / conversation 70] 40 | [changes 60 / terminal 40] 60]');
  layout.toggleMaximised('terminal');
  expectBoth('terminal');
  expect(shownIn(layout)).toEqual(['terminal']);
  layout.show('changes');
  expect(shownIn(layout)).toEqual(['conversation', 'changes', 'terminal', 'third']);
  layout.reset();
  expectBoth(INITIAL);
  expect([...stored]).toEqual([]);
});

test('a closed pane comes back where it was, though the others were resized meanwhile', () => {
  const layout = new Layout(ROWS);
  layout.arrange(moved(layout.open, 'terminal', { by: ['changes'], side: 'right', share: 0.4 }));
  layout.toggle('terminal');
  layout.arrange(resized(layout.open, 'changes', 'horizontal', 0.2));
  expect(picture(layout.docked)).toBe('[conversation 30 | changes 70]');
  layout.toggle('changes');
  expect(layout.docked).toBeUndefined();
  layout.toggle('terminal');
  layout.toggle('changes');
  expect(picture(layout.docked)).toBe('[conversation 30 | changes 42 | terminal 28]');
});

test('a pane that comes unasked covers nothing that the user is working in', () => {
  const layout = new Layout(ROWS);
  layout.show('changes');
  layout.show('third', { focus: false });
  expect(picture(layout.docked)).toContain('changes*+third');
  layout.show('conversation');
  layout.show('third', { focus: false });
  expect(picture(layout.docked)).toContain('changes+third*');
  expect(layout.panes.get('third').wantsFocus).toBe(false);
  layout.isDragging = true;
  expect(layout.panes.get('third').isVisible).toBe(false);
});

test('the layout that release 0.1.0 stored keeps its sidebar and its hidden panes', () => {
  const saved = { sidebar: false, sidebarWidth: 300, terminal: false, shareOfTwo: 0.6 };
  for (const [key, value] of Object.entries(saved)) stored.set(`layout.${key}`, String(value));
  const layout = new Layout(ROWS);
  expect([layout.showsSidebar, layout.sidebarWidth.value]).toEqual([false, 300]);
  expect(picture(layout.docked)).toBe('[conversation 50 | changes 50]');
});

test('whatever is stored, each pane has one place and some room', () => {
  const slot = fc.constantFrom('conversation', 'changes', 'terminal', 'beside', 'gone', 7, null);
  const { area } = fc.letrec((tie) => ({
    area: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.record({ tabs: fc.array(slot, { maxLength: 3 }), front: slot }),
      fc.record({
        direction: fc.constantFrom('horizontal', 'vertical', 3),
        parts: fc.array(fc.option(fc.record({ area: tie('area'), share: fc.double() })), {
          maxLength: 4,
        }),
      }),
    ),
  }));
  const sharesIn = ({ parts = [] }) =>
    parts.flatMap((part) => [part.share, ...sharesIn(part.area)]);
  fc.assert(
    fc.property(area, slot, (tree, maximised) => {
      stored.set('layout.oneAgent', JSON.stringify(tree));
      stored.set('layout.maximised', JSON.stringify(maximised));
      const { open } = new Layout(ROWS);
      expect(slotsIn(open).sort()).toEqual(['changes', 'conversation', 'terminal']);
      for (const share of sharesIn(open)) expect(share > 0 && share < 1).toBe(true);
    }),
  );
});

test('a narrow window shows one tab at a time, and leaves the wide layout alone', () => {
  const layout = new Layout(ROWS);
  resizeTo(400);
  expect([shownIn(layout), layout.showsSidebar]).toEqual([['conversation'], false]);
  layout.toggleSidebar();
  expect(layout.showsSidebar).toBe(true);
  layout.toggle('third');
  expect([shownIn(layout), layout.showsSidebar]).toEqual([['third'], false]);
  layout.toggle('third');
  expect(shownIn(layout)).toEqual(['conversation']);
  expect([...stored]).toEqual([]);
});

test('only the pane that was last turned to wants the focus', () => {
  const layout = new Layout(ROWS);
  const wanting = () =>
    ROWS.filter(({ id }) => layout.panes.get(id).wantsFocus).map(({ id }) => id);
  layout.show('terminal');
  layout.show('third');
  expect(wanting()).toEqual(['third']);
  layout.show('conversation');
  expect(wanting()).toEqual([]);
});

const B = { key: 'B', code: 'KeyB' };
const SLASH = { key: '/', code: 'Slash' };
const press = (key, code, held) => ({
  key,
  code,
  ...Object.fromEntries(
    ['ctrl', 'shift', 'alt'].map((name) => [`${name}Key`, held.includes(name)]),
  ),
});

test.skipIf(process.platform === 'darwin').for([
  ['the key', B, press('b', 'KeyB', 'ctrl'), true],
  ['the key alone', B, press('b', 'KeyB', ''), false],
  ['Shift too', B, press('B', 'KeyB', 'ctrl shift'), false],
  ['Shift where it may be held', { ...B, orShift: true }, press('B', 'KeyB', 'ctrl shift'), true],
  ['no Shift where it is needed', { ...B, shift: true }, press('b', 'KeyB', 'ctrl'), false],
  ['Alt', B, press('b', 'KeyB', 'alt'), false],
  ['Alt where it does as well', { ...B, orAlt: true }, press('b', 'KeyB', 'alt'), true],
  ['AltGr', { ...B, orAlt: true }, press('{', 'KeyB', 'ctrl alt'), false],
  ['the letter on Dvorak', B, press('b', 'KeyN', 'ctrl'), true],
  ['the place on Dvorak', B, press('x', 'KeyB', 'ctrl'), false],
  ['the place on a Russian keyboard', B, press('и', 'KeyB', 'ctrl'), true],
  ['a German slash', SLASH, press('/', 'Digit7', 'ctrl shift'), true],
])('a shortcut and %s', ([, shortcut, event, isMeant]) => {
  expect(isPressed(shortcut, event)).toBe(isMeant);
  expect(agentNumberOf(event)).toBeUndefined();
});
