import type { Journal } from '../log/journal';

/** Counts how often news has woken an agent since someone last wrote to it. */
export class Wakings {
  #count = 0;

  constructor(
    journal: Journal,
    private readonly most: number,
  ) {
    journal.appended.on((entry) => {
      if (entry.type === 'message' && entry.author !== undefined) this.#count = 0;
    });
  }

  get areUsedUp(): boolean {
    return this.#count >= this.most;
  }

  add(): void {
    this.#count++;
  }
}
