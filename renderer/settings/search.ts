import { createContext } from 'svelte';

/** Case, accents, hyphens and full-width forms do not count. */
const plain = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f-]/g, '')
    .toLowerCase();

/** What has been typed into the search field, as one page of Settings hears it. */
export class Search {
  constructor(
    private readonly typed: () => string,
    private readonly pageTitle: string,
  ) {}

  /** Whether each word is in one of the texts, or in the page's title. */
  finds(...texts: (string | undefined)[]): boolean {
    const all = plain([this.pageTitle, ...texts].join(' '));
    return plain(this.typed())
      .split(/\s+/)
      .every((word) => all.includes(word));
  }

  /** The items of a row's list that are found, or all of them if it is the row that was found. */
  among<Item>(items: Item[], label: string, textOf: (item: Item) => string): Item[] {
    const found = items.filter((item) => this.finds(label, textOf(item)));
    return found.length > 0 ? found : items;
  }
}

export const [useSearch, provideSearch] = createContext<Search>();
