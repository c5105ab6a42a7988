import { dirname } from 'node:path';

/** Puts folders in the place of their files, deepest first, until few remain and all can be named. */
export function fewer(given: string[], most: number): string[] {
  const nameable = (path: string): string => (path.isWellFormed() ? path : nameable(dirname(path)));
  const depthOf = (path: string) => path.split('/').length;
  let paths = [...new Set(given.map(nameable))];
  while (paths.length > most) {
    const deepest = paths.reduce((depth, path) => Math.max(depth, depthOf(path)), 0);
    paths = [...new Set(paths.map((path) => (depthOf(path) === deepest ? dirname(path) : path)))];
  }
  return paths;
}
