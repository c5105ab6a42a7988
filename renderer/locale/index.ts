import { english } from './english';

export type Catalogue = typeof english;

/** Every word that the window shows of its own. */
export const t: Catalogue = english;
