import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import { mount } from 'svelte';
import { Desk } from './app/desk.svelte';
import Window from './app/Window.svelte';
import { Backend } from './backend/backend.svelte';
import { browserShell, desktopShell } from './backend/shell';
import { ipcTransport, socketTransport, takeToken } from './backend/transports';
import { logPageErrors } from './settings/diagnostics';
import './ui/tokens.css';
import './ui/base.css';
import './ui/syntax.css';

const bridge = window.coppiceDesktop;
const token = bridge ? '' : takeToken();

if (token.startsWith('guest-')) {
  void import('./guest/page').then(({ showVisit }) => showVisit(token));
} else {
  const desk = bridge
    ? new Desk(new Backend(ipcTransport(bridge)), desktopShell(bridge))
    : new Desk(new Backend(socketTransport(token)), browserShell);
  logPageErrors(desk.local.backend);
  mount(Window, { target: document.body, props: { desk } });
}
