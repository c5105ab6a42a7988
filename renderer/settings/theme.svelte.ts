import { Media } from '../ui/media.svelte';
import { preferences } from './preferences.svelte';

const systemIsLight = new Media('prefers-color-scheme: light');

export const theme = {
  get shown() {
    const chosen = preferences.current.theme;
    if (chosen !== 'system') return chosen;
    return systemIsLight.matches ? 'light' : 'dark';
  },
};
