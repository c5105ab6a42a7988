// All that the command palette offers.
import { act, actionsOf } from '../app/actions';
import type { App } from '../app/app.svelte';
import type { Desk } from '../app/desk.svelte';
import { paneCommands, titleOf } from '../app/pane-commands';
import { spelling } from '../app/shortcuts';
import { t } from '../locale';
import { labelsOf, pageNames } from '../settings/pages';
import { preferences } from '../settings/preferences.svelte';
import type { Entry } from './search';

/** The bars whose buttons depend on what is open: Land, Check, the dev server, a new terminal. */
const BARS =
  ':is([data-actions], .pane-bar) button:enabled:not([aria-current], [aria-pressed], [inert] *)';

export function entriesOf(desk: Desk, app: App): Entry[] {
  const own = actions(desk, app);
  const onScreen = buttons().filter(({ label }) => !own.some((each) => each.label === label));
  return [...own, ...onScreen, ...agents(desk), ...settings(app), ...panes(app)];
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

function actions(desk: Desk, app: App): Entry[] {
  const stop = { label: t.keys.stop, description: 'Esc', run: () => app.stop() };
  const offered = actionsOf(app).filter(({ id }) => id !== 'palette');
  return [
    ...(app.session?.busy ? [stop] : []),
    ...offered.map(({ id, title, shortcut }) => ({
      label: title,
      description: shortcut && spelling(shortcut),
      run: () => act(desk, id),
    })),
  ];
}

function buttons(): Entry[] {
  return [...document.querySelectorAll<HTMLElement>(BARS)].flatMap((button) => {
    const label = (button.ariaLabel ?? (button.title || button.innerText)).trim();
    return label ? { label, description: t.palette.onScreen, run: () => button.click() } : [];
  });
}

function panes(app: App): Entry[] {
  const { session, layout, navigator } = app;
  if (!session) return [];
  const title = titleOf(app, layout.current);
  const arranging = paneCommands(app, layout.current).map(({ label, run }) => ({
    label: t.panes.command(title, label),
    run,
  }));
  const pairing = navigator.allListed
    .filter(({ id }) => id !== session.id)
    .map(({ id, title }) => ({
      label: t.panes.command(t.panes.openBeside, title || t.conversation.untitled),
      run: () => app.openBeside(id),
    }));
  return [...arranging, ...pairing];
}

function agents(desk: Desk): Entry[] {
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
  const { title, pages, themes } = t.settings;
  const ofPages = pageNames().flatMap((page) => {
    const run = () => app.openDialog('settings', page);
    const description = `${title}: ${pages[page]}`;
    const inside = labelsOf(page).map((label) => ({ label, description, run }));
    return [{ label: description, run }, ...inside];
  });
  const ofThemes = (Object.keys(themes) as (keyof typeof themes)[]).map((name) => ({
    label: t.palette.theme(themes[name]),
    run: () => preferences.choose('theme', name).catch(app.toasts.report),
  }));
  return [...ofThemes, ...ofPages];
}
