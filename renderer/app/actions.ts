// All that keys, menus and the palette can have the window do. Panes and dialogs bring their own.
import { askOfFiles } from '../files/tabs.svelte';
import { t } from '../locale';
import { copyDiagnostics } from '../settings/diagnostics';
import { entryOf } from '../undo/time-travel';
import type { App } from './app.svelte';
import type { Desk } from './desk.svelte';
import { DIALOGS, type DialogId, type DialogRequest } from './dialogs';
import { PANES, type PaneRow } from './panes';
import { isPressed, type Shortcut } from './shortcuts';

interface Action<Id extends string = string> {
  id: Id;
  title: string;
  shortcut?: Shortcut;
  isAvailable?: (app: App) => boolean;
  /** The action is for this machine, whichever machine is on screen. */
  isLocal?: boolean;
  run: (app: App) => unknown;
}

const action = <const Id extends string>(row: Action<Id>) => row;

const toggling = ({ id, title, shortcut, isAvailable, keyboardTarget }: PaneRow) =>
  action({
    id: `toggle_${id}`,
    title,
    shortcut,
    isAvailable,
    run(app) {
      const { layout } = app;
      if (!keyboardTarget) return layout.toggle(id);
      if (!document.activeElement?.closest(keyboardTarget)) return layout.show(id);
      layout.toggle(id);
      app.focusConversation();
    },
  });

const openings = DIALOGS.flatMap(({ id, title, shortcut, isAvailable, isLocal, subjectAtHand }) => {
  const run = (app: App) => app.openDialog(...([id, subjectAtHand?.(app)] as DialogRequest));
  return title ? [action({ id, title, shortcut, isAvailable, isLocal, run })] : [];
});
const openingOf = (...ids: DialogId[]) => openings.filter(({ id }) => ids.includes(id));

/** The id of the entry of the latest message to the agent on screen. */
function lastMessageOf({ session }: App): string | undefined {
  const row = session?.rows.findLast(({ kind }) => kind === 'user');
  return row && entryOf(row.id);
}

const LEADING = [
  action({
    id: 'new_agent',
    title: t.keys.new_agent,
    shortcut: { key: 'N', code: 'KeyN', orAlt: true },
    run: (app) => app.askForAgent(),
  }),
  ...openingOf('palette'),
  action({
    id: 'board',
    title: t.keys.board,
    shortcut: { key: 'B', code: 'KeyB', shift: true },
    run: (app) => app.showBoard(),
  }),
  action({
    id: 'toggle_sidebar',
    title: t.keys.toggle_sidebar,
    shortcut: { key: 'B', code: 'KeyB' },
    run: ({ layout }) => layout.toggleSidebar(),
  }),
  ...PANES.map(toggling),
  action({
    id: 'maximise_pane',
    title: t.keys.maximise_pane,
    shortcut: { key: 'X', code: 'KeyX', shift: true },
    run: ({ layout }) => layout.toggleMaximised(),
  }),
  action({
    id: 'toggle_folds',
    title: t.keys.toggle_folds,
    shortcut: { key: 'O', code: 'KeyO' },
    run: ({ conversation }) => conversation?.toggleFolds(),
  }),
  action({
    id: 'find',
    title: t.history.keys.find,
    shortcut: { key: 'F', code: 'KeyF' },
    run: (app) => app.find({}),
  }),
  ...openingOf('search'),
  action({
    id: 'go_to_file',
    title: t.files.find.title,
    shortcut: { key: 'P', code: 'KeyP', orShift: true },
    isAvailable: ({ session }) => session !== undefined,
    run: (app) => askOfFiles(app, app.session, 'find'),
  }),
  action({
    id: 'search_files',
    title: t.files.search.title,
    shortcut: { key: 'H', code: 'KeyH', shift: true },
    isAvailable: ({ session }) => session !== undefined,
    run: (app) => askOfFiles(app, app.session, 'search'),
  }),
  action({
    id: 'previous_message',
    title: t.keys.previous_message,
    shortcut: { key: '↑', code: 'ArrowUp' },
    run: ({ conversation }) => conversation?.toOwnMessage(-1),
  }),
  action({
    id: 'next_message',
    title: t.keys.next_message,
    shortcut: { key: '↓', code: 'ArrowDown' },
    run: ({ conversation }) => conversation?.toOwnMessage(1),
  }),
  action({
    id: 'first_message',
    title: t.keys.first_message,
    shortcut: { key: 'Home', code: 'Home', caretAt: 'start' },
    run: ({ conversation }) => conversation?.toStart(),
  }),
  action({
    id: 'latest_message',
    title: t.keys.latest_message,
    shortcut: { key: 'End', code: 'End', caretAt: 'end' },
    run({ layout, conversation }) {
      layout.show('conversation');
      conversation?.toEnd();
    },
  }),
  ...openingOf('settings', 'keys'),
  action({
    id: 'add_project',
    title: t.palette.addProject,
    isLocal: true,
    run: (app) => app.askForProject(),
  }),
];

/** The actions, in the order of the palette and of the list of keys. */
const ACTIONS = [
  ...new Set([...LEADING, ...openings]),
  action({
    id: 'rewind',
    title: t.restore.rewindLast,
    isAvailable: (app) =>
      app.session?.busy === false && !app.session.state?.hosted && lastMessageOf(app) !== undefined,
    run: (app) => app.previewRestore({ type: 'rewind', entryId: lastMessageOf(app) ?? '' }),
  }),
  action({
    id: 'fork',
    title: t.restore.forkAll,
    isAvailable: ({ navigator: { shown } }) => shown?.hasStarted === true && !shown.agent,
    run: (app) => app.fork().catch(app.toasts.report),
  }),
  action({ id: 'reset_layout', title: t.keys.reset_layout, run: ({ layout }) => layout.reset() }),
  action({ id: 'copy_diagnostics', title: t.settings.diagnostics.copy, run: copyDiagnostics }),
];

type ActionId = (typeof ACTIONS)[number]['id'];

export function actionsOf(app: App): Action<ActionId>[] {
  return ACTIONS.filter(({ isAvailable }) => isAvailable?.(app) ?? true);
}

export function act(desk: Desk, id: ActionId): void {
  const found = actionsOf(desk.acting).find((each) => each.id === id);
  found?.run(found.isLocal ? desk.local : desk.acting);
}

export function actionFor(desk: Desk, event: KeyboardEvent): ActionId | undefined {
  return actionsOf(desk.acting).find(({ shortcut }) => shortcut && isPressed(shortcut, event))?.id;
}
