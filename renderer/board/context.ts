import { createContext } from 'svelte';
import type { Attention } from './attention.svelte';
import type { Board } from './board.svelte';
import type { FigureBook } from './figures.svelte';

/** What the cards and the sidebar know of all agents. */
export interface Agents {
  board: Board;
  figures: FigureBook;
  attention: Attention;
  open(sessionId: string): void;
  /** Opens the agent with its changes showing. */
  review(sessionId: string): void;
}

export const [useAgents, provideAgents] = createContext<Agents>();
