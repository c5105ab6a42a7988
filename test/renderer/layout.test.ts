import { resizeTo, stored } from './browser';
import { expect, test } from 'vitest';
import { Layout } from '../../renderer/app/layout.svelte';
import { agentNumberOf, isPressed } from '../../renderer/app/shortcuts';

const ROWS = [
  { id: 'changes', startsOpen: true },
  { id: 'terminal', startsOpen: true },
  { id: 'third' },
];
const shownIn = (layout) =>
  ['conversation', ...ROWS.map(({ id }) => id)].filter((id) => layout.shows(id));

test('any pane of the table is shown, hidden, resized and remembered', () => {
  const layout = new Layout(ROWS);
  expect(shownIn(layout)).toEqual(['conversation', 'changes', 'terminal']);
  layout.toggle('third');
  layout.toggle('changes');
  layout.resize(layout.panes.terminal.share, 0.95);
  const later = new Layout(ROWS);
  expect(shownIn(later)).toEqual(['conversation', 'terminal', 'third']);
  expect(later.panes.terminal.share.value).toBe(0.8);
});

test('the layout that release 0.1.0 stored still opens', () => {
  const saved = {
    sidebar: false,
    sidebarWidth: 300,
    terminal: false,
    changesShare: 0.3,
    shareOfTwo: 0.6,
    shareOfThree: 0.25,
  };
  for (const [key, value] of Object.entries(saved)) stored.set(`layout.${key}`, String(value));
  const layout = new Layout(ROWS);
  expect({
    sidebar: layout.showsSidebar,
    sidebarWidth: layout.sidebarWidth.value,
    terminal: layout.shows('terminal'),
    changesShare: layout.panes.changes.share.value,
    shareOfTwo: layout.conversationShare(1).value,
    shareOfThree: layout.conversationShare(2).value,
  }).toEqual(saved);
  resizeTo(1100);
  expect([layout.stacked, layout.conversationShare(2).value]).toEqual([true, 0.6]);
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
  const wanting = () => ROWS.filter(({ id }) => layout.panes[id].wantsFocus).map(({ id }) => id);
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
