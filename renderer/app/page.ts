import { mount } from 'svelte';
import type { Backend } from '../backend/backend.svelte';
import type { DesktopBridge } from '../backend/contract';
import { browserShell, desktopShell, silenceable } from '../backend/shell';
import { logPageErrors } from '../settings/diagnostics';
import { onLanguageWarning, returnsToAppearance } from '../settings/language.svelte';
import { preferences } from '../settings/preferences.svelte';
import { act } from './actions';
import { Desk } from './desk.svelte';
import { Layout } from './layout.svelte';
import { PANES } from './panes';
import Window from './Window.svelte';

export function showDesk(backend: Backend, bridge: DesktopBridge<File> | undefined): void {
  const shell = silenceable(
    bridge ? desktopShell(bridge) : browserShell,
    () => preferences.current.notifications,
  );
  const desk = new Desk(backend, shell, new Layout(PANES));
  shell.onMenu?.((id) => act(desk, id));
  logPageErrors(backend);
  onLanguageWarning(backend, (warning) => desk.toasts.report(warning));
  if (returnsToAppearance()) desk.local.openDialog('settings', 'appearance');
  mount(Window, { target: document.body, props: { desk } });
}
