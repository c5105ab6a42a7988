import { Media } from '../ui/media.svelte';
import { Stored } from '../ui/stored.svelte';

const systemIsLight = new Media('prefers-color-scheme: light');
const choice = new Stored<'system' | 'light' | 'dark'>('theme', 'system');

export const theme = {
  choice,
  motion: new Stored<'system' | 'reduced'>('motion', 'system'),
  get shown() {
    if (choice.value !== 'system') return choice.value;
    return systemIsLight.matches ? 'light' : 'dark';
  },
};
