// The person's settings for the window. This machine's engine keeps them, whatever port or app shows it.
import type { Backend } from '../backend/backend.svelte';
import type { TopicEvent } from '../backend/contract';
import { Stored } from '../ui/stored.svelte';

type Preferences = Pick<TopicEvent<'preferences'>, 'theme' | 'motion' | 'notifications'>;

const DEFAULTS: Preferences = { theme: 'system', motion: 'system', notifications: true };

let current = $state.raw(DEFAULTS);
let keeper: Backend | undefined;

/** A guest's page keeps the defaults. */
export const preferences = {
  get current() {
    return current;
  },
  async choose<Name extends keyof Preferences>(
    name: Name,
    value: Preferences[Name],
  ): Promise<void> {
    await keeper?.call('settings/save', {
      key: [name],
      value: value === DEFAULTS[name] ? undefined : value,
    });
  },
};

/** `served` is the theme that the page came with, which holds until the engine answers. */
export function followPreferences(backend: Backend, served: string | undefined): void {
  keeper = backend;
  if (served === 'light' || served === 'dark') current = { ...DEFAULTS, theme: served };
  const hear = (event: Preferences) => {
    current = event;
    void moveFromBrowser('theme');
    void moveFromBrowser('motion');
  };
  backend.subscribe('preferences', {}, hear, () => undefined);
}

/** Release 0.1.0 kept these in the browser's storage. */
async function moveFromBrowser(name: 'theme' | 'motion'): Promise<void> {
  const stored = new Stored<Preferences[typeof name]>(name, 'system');
  const { value } = stored;
  if (value === 'system') return;
  stored.value = 'system';
  if (current[name] === 'system')
    await preferences.choose(name, value).catch(() => (stored.value = value));
}
