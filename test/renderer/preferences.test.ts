import { stored } from './browser';
import { expect, test, vi } from 'vitest';
import { silenceable } from '../../renderer/backend/shell';
import { followPreferences, preferences } from '../../renderer/settings/preferences.svelte';
import { openPage } from './page.svelte';

const savedIn = ({ world }) => JSON.parse(world.read('../.coppice/config.json'));

test('a theme that the browser had stored moves into the settings, unless they have one', async () => {
  const page = await openPage({ git: false, settings: { motion: 'reduced' } });
  stored.set('theme', '"light"').set('motion', '"reduced"');
  followPreferences(page.backend, undefined);
  await expect.poll(() => preferences.current.theme).toBe('light');
  expect([savedIn(page).theme, stored.has('theme'), stored.has('motion')]).toEqual([
    'light',
    false,
    false,
  ]);

  stored.set('theme', '"dark"');
  followPreferences(page.backend, 'light');
  await expect.poll(() => stored.has('theme')).toBe(false);
  await preferences.choose('motion', 'system');
  expect([savedIn(page).theme, savedIn(page).motion]).toEqual(['light', undefined]);
});

test('with notifications off, the shell neither notifies, nor shows a badge, nor asks for leave', async () => {
  const page = await openPage({ git: false, settings: { notifications: false } });
  followPreferences(page.backend, undefined);
  await expect.poll(() => preferences.current.notifications).toBe(false);
  const system = { notify: vi.fn(), setBadge: vi.fn(), askToNotify: vi.fn() };
  const shell = silenceable(system, () => preferences.current.notifications);
  const callAttention = () => {
    shell.notify('Done');
    shell.setBadge(2);
    shell.askToNotify();
    return Object.values(system).map(({ mock }) => mock.calls);
  };
  expect(callAttention()).toEqual([[], [[0]], []]);
  await preferences.choose('notifications', true);
  await expect.poll(() => preferences.current.notifications).toBe(true);
  expect(callAttention()).toEqual([[['Done']], [[0], [2]], [[]]]);
});
