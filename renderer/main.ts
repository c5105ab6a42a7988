import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import { mount } from 'svelte';
import { Desk } from './app/desk.svelte';
import Window from './app/Window.svelte';
import { Backend } from './backend/backend.svelte';
import { browserShell, desktopShell } from './backend/shell';
import { ipcTransport, socketTransport } from './backend/transports';
import { logPageErrors } from './settings/diagnostics';
import './ui/tokens.css';
import './ui/base.css';
import './ui/syntax.css';

const bridge = window.coppiceDesktop;
const desk = bridge
  ? new Desk(new Backend(ipcTransport(bridge)), desktopShell(bridge))
  : new Desk(new Backend(socketTransport()), browserShell);

logPageErrors(desk.local.backend);
mount(Window, { target: document.body, props: { desk } });
