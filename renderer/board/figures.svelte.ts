import { SvelteMap } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { Figures, SessionSummary } from '../backend/contract';

const BREATH_MS = 50;

/** Costs and lines. They may take reading a whole log, so they are asked for one at a time. */
export class FigureBook {
  readonly #known = new SvelteMap<string, Figures>();
  readonly #askedAt = new Map<string, string>();
  readonly #wanted = new Set<string>();
  /** By folder, a text that differs when its files do. */
  readonly #files = new SvelteMap<string, string>();
  #isAsking = false;
  #repricings = $state(0);

  constructor(private readonly backend: Backend) {}

  /** What is known now. If the session has moved on since, newer figures follow. */
  of({ id, cwd, updatedAt, restoredAt, status }: SessionSummary): Figures | undefined {
    const moment = `${updatedAt} ${restoredAt} ${status} ${this.#repricings} ${this.#files.get(cwd)}`;
    if (this.#askedAt.get(id) !== moment) {
      this.#askedAt.set(id, moment);
      this.#wanted.add(id);
      if (!this.#isAsking) void this.#askAll();
    }
    return this.#known.get(id);
  }

  /** A price has changed, so the figures on show are asked for again. */
  reprice(): void {
    this.#repricings++;
  }

  /** Anyone may take an agent's lines back: another session, the user's editor, git. */
  noteFiles(cwd: string, version: string): void {
    this.#files.set(cwd, version);
  }

  async #askAll(): Promise<void> {
    this.#isAsking = true;
    for (const sessionId of this.#wanted) {
      await new Promise((resolve) => setTimeout(resolve, BREATH_MS));
      this.#wanted.delete(sessionId);
      // A session that cannot be read says so when it is opened.
      const figures = await this.backend.call('session/figures', { sessionId }).catch(() => null);
      if (figures) this.#known.set(sessionId, figures);
    }
    this.#isAsking = false;
  }
}
