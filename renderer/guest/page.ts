import { mount } from 'svelte';
import { browserShell } from '../backend/shell';
import GuestWindow from './GuestWindow.svelte';
import { Visit } from './visit.svelte';

export function showVisit(token: string): void {
  mount(GuestWindow, { target: document.body, props: { visit: new Visit(token, browserShell) } });
}
