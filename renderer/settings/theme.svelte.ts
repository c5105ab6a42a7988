import { MediaQuery } from 'svelte/reactivity';
import { Stored } from '../ui/stored.svelte';

const systemIsLight = new MediaQuery('prefers-color-scheme: light');
const choice = new Stored<'system' | 'light' | 'dark'>('theme', 'system');

export const theme = {
  choice,
  motion: new Stored<'system' | 'reduced'>('motion', 'system'),
  get shown() {
    if (choice.value !== 'system') return choice.value;
    return systemIsLight.current ? 'light' : 'dark';
  },
};
