import { mount } from 'svelte';
import type { Backend } from '../backend/backend.svelte';
import type { DesktopBridge } from '../backend/contract';
import { browserShell, desktopShell } from '../backend/shell';
import { say } from '../locale';
import { logPageErrors } from '../settings/diagnostics';
import { languageSetting, returnsToAppearance } from '../settings/language.svelte';
import { Desk } from './desk.svelte';
import Window from './Window.svelte';

export function showDesk(backend: Backend, bridge: DesktopBridge<File> | undefined): void {
  const desk = new Desk(backend, bridge ? desktopShell(bridge) : browserShell);
  logPageErrors(backend);
  for (const warning of languageSetting.warnings) desk.toasts.report(say(warning));
  if (returnsToAppearance()) desk.local.dialog = { name: 'settings', page: 'appearance' };
  mount(Window, { target: document.body, props: { desk } });
}
