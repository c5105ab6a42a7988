import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import { Backend } from './backend/backend.svelte';
import { ipcTransport, socketTransport, takeToken } from './backend/transports';
import { loadLanguage, ownLanguage } from './locale';
import { followLanguage } from './settings/language.svelte';
import { followPreferences } from './settings/preferences.svelte';
import './ui/tokens.css';
import './ui/base.css';
import './ui/syntax.css';

const bridge = window.coppiceDesktop;
const token = bridge ? '' : takeToken();

// Modules read their words as they load, so the language comes before them.
async function start(): Promise<void> {
  if (token.startsWith('guest-')) {
    // The theme that the page came with is the owner's.
    delete document.documentElement.dataset.theme;
    await loadLanguage(ownLanguage());
    return (await import('./guest/page')).showVisit(token);
  }
  const backend = new Backend(bridge ? ipcTransport(bridge) : socketTransport(token));
  followPreferences(backend, document.documentElement.dataset.theme);
  await followLanguage(backend);
  (await import('./app/page')).showDesk(backend, bridge);
}

void start();
