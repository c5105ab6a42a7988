import { mount } from 'svelte';
import { browserShell } from '../backend/shell';
import GuestWindow from './GuestWindow.svelte';
import './touch.css';
import { Visit } from './visit.svelte';

export function showVisit(token: string): void {
  document.documentElement.dataset.guest = '';
  mount(GuestWindow, { target: document.body, props: { visit: new Visit(token, browserShell) } });
}
