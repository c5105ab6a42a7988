import type { english } from './english';

type Loosened<Words> = Words extends string | unknown[] | ((...values: never[]) => unknown)
  ? Words
  : { [Key in keyof Words]?: Loosened<Words[Key]> };

/** A string that is missing compiles, and shows in English. A test names it. */
export type Translation = Loosened<typeof english>;
