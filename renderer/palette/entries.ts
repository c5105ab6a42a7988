// All that the command palette offers.
import type { App } from '../app/app.svelte';
import { SHORTCUTS, spelling } from '../app/shortcuts';
import { t } from '../locale';
import { FIELDS, pageNames } from '../settings/pages';
import { theme } from '../settings/theme.svelte';

export interface Entry {
  label: string;
  /** Its keys, or where it leads. */
  description?: string;
  run(): unknown;
}

/** The bars whose buttons depend on what is open: Land, Check, the dev server, a new terminal. */
const BARS = ':is([data-actions], .pane-bar) button:enabled:not([aria-current], [aria-pressed])';

export function entriesOf(app: App): Entry[] {
  const own = actions(app);
  const onScreen = buttons().filter(({ label }) => !own.some((each) => each.label === label));
  return [...own, ...onScreen, ...agents(app), ...settings(app)];
}

export async function commandsOf({
  backend,
  session,
  layout,
  conversation,
}: App): Promise<Entry[]> {
  if (!session) return [];
  const offer = await backend.call('session/complete', { sessionId: session.id, text: '/' });
  return (offer?.items ?? []).map(({ value, label = value, description }) => ({
    label: value,
    description,
    run() {
      layout.show('conversation');
      conversation?.command(value, { needsArgument: label.includes('<') });
    },
  }));
}

function actions(app: App): Entry[] {
  const { desk, navigator, session } = app;
  const { project } = navigator;
  const names = { ...t.keys, ...t.history.keys };
  const withKeys = SHORTCUTS.filter(({ action }) => action !== 'palette').map((shortcut) => ({
    label: names[shortcut.action],
    description: spelling(shortcut),
    run: () => desk.act(shortcut.action),
  }));
  const inProject = (name: 'race' | 'worktrees') =>
    project && { label: t.board[name], run: () => (app.dialog = { name, project }) };
  return [
    session?.busy && { label: t.keys.stop, description: 'Esc', run: () => app.act('stop') },
    ...withKeys,
    { label: t.palette.addProject, run: () => desk.act('add_project') },
    { label: t.machines.title, run: () => desk.act('connect') },
    { label: t.share.title, run: () => desk.act('share') },
    inProject('race'),
    inProject('worktrees'),
    { label: t.plugins.title, run: () => app.openScreen('plugins') },
    { label: t.firstRun.local, run: () => app.openScreen('setup') },
    { label: t.usage.show, run: () => app.openScreen('usage') },
    { label: t.settings.diagnostics.copy, run: () => app.act('copy_diagnostics') },
  ].filter((entry) => typeof entry === 'object');
}

function buttons(): Entry[] {
  return [...document.querySelectorAll<HTMLElement>(BARS)].flatMap((button) => {
    const label = (button.ariaLabel ?? (button.title || button.innerText)).trim();
    return label ? { label, description: t.palette.onScreen, run: () => button.click() } : [];
  });
}

function agents({ desk }: App): Entry[] {
  return desk.apps.flatMap((app) =>
    (app.navigator.overview.projects ?? []).flatMap((project) =>
      app.navigator.sessionsOf(project).map(({ id, title }) => ({
        label: title || t.conversation.untitled,
        description: t.palette.agentIn(
          app.machine ? t.board.onMachine(project.name, app.machine.name) : project.name,
        ),
        run: () => app.open(id),
      })),
    ),
  );
}

function settings(app: App): Entry[] {
  const { title, pages, fields, themes } = t.settings;
  const ofPages = pageNames().flatMap((page) => {
    const run = () => (app.dialog = { name: 'settings', page });
    const description = `${title}: ${pages[page]}`;
    const inside = FIELDS[page].map(({ key }) => ({ label: fields[key][0], description, run }));
    return [{ label: description, run }, ...inside];
  });
  const ofThemes = (Object.keys(themes) as (keyof typeof themes)[]).map((name) => ({
    label: t.palette.theme(themes[name]),
    run: () => (theme.choice.value = name),
  }));
  return [...ofThemes, ...ofPages];
}
