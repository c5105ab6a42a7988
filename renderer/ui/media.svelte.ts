/**
 * Whether a media query holds, for as long as the page lives. Svelte's own class asks the browser at
 * each reading, and Chromium tells of no change that it has already been asked about.
 */
export class Media {
  matches: boolean;
  readonly #list: MediaQueryList;

  constructor(query: string) {
    this.#list = matchMedia(`(${query})`);
    this.matches = $state(this.#list.matches);
    this.#list.addEventListener('change', ({ matches }) => (this.matches = matches));
  }
}

/** The panes are tabs. */
export const narrow = new Media('width < 800px');
