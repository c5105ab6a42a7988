import { SvelteMap } from 'svelte/reactivity';

/** Which rows are unfolded. Rows that scroll away are unmounted, so they cannot keep this. */
export class Folds {
  #allOpen = $state(false);
  readonly #chosen = new SvelteMap<string, boolean>();

  isOpen(id: string, byDefault = false): boolean {
    return this.#chosen.get(id) ?? (this.#allOpen || byDefault);
  }

  set(id: string, open: boolean): void {
    this.#chosen.set(id, open);
  }

  toggleAll(): void {
    this.#allOpen = !this.#allOpen;
    this.#chosen.clear();
  }
}
