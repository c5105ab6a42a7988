// What the pattern of a rule about files stands for.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { PermissionSettings } from '../config/schema';
import { slashed } from '../files/real-path';
import { namesTool, rulesOf, type Rule } from './rules';

/** Absolute, with `/` between names on every platform, like all paths that rules are held to. */
export interface Folders {
  workspace: string;
  home: string;
}

/** A glob, as the folder that it starts from and the rest. */
export interface AnchoredGlob {
  base: string;
  /** Empty if the pattern is a plain path. */
  glob: string;
}

export function isAbsolute(path: string): boolean {
  return /^(?:[A-Za-z]:)?\//.test(path);
}

/** The glob that matches this path alone. */
export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]{}()!+@|]/g, '\\$&');
}

/** A rule that restricts errs on the wide side: a bare name is that name in any folder. */
export function anchor({ pattern = '**', list }: Rule, folders: Folders): AnchoredGlob {
  let written = /^[A-Za-z]:\\/.test(pattern) ? pattern.replaceAll('\\', '/') : pattern;
  written = written.replace(/^(?:~|\$HOME|\$\{HOME\})(?=$|\/)/, () => escapeGlob(folders.home));
  const isBareName = /^[^/]+\/?$/.test(written) && !/^(?:\.\.?|\*\*)\/?$/.test(written);
  if (isBareName && list !== 'allow') written = `**/${written}`;
  if (written.endsWith('/')) written += '**';

  const names = written.split('/');
  const firstGlob = names.findIndex((name) => /[*?[{]/.test(name.replace(/\\./g, '')));
  const plain = firstGlob < 0 ? names : names.slice(0, firstGlob);
  const start = plain.map((name) => `${name.replace(/\\(.)/g, '$1')}/`).join('');
  const base = posix.normalize(isAbsolute(start) ? start : `${folders.workspace}/${start}`);
  return { base: base.replace(/(?<=.)\/$/, ''), glob: names.slice(plain.length).join('/') };
}

export function globMatcher(
  { base, glob }: AnchoredGlob,
  options: { beneath: boolean; ignoreCase: boolean },
): (path: string) => boolean {
  const fold = (text: string) => (options.ignoreCase ? text.toLowerCase() : text).normalize();
  const folder = fold(base);
  const prefix = folder.endsWith('/') ? folder : `${folder}/`;
  // Brackets in names such as `app/(shop)/page.tsx` are not groups.
  const plain = fold(glob).replace(/\\.|[()|]/g, (found) => (found[1] ? found : `\\${found}`));
  const globs = options.beneath ? [plain, `${plain}/**`] : [plain];
  const settings = { dot: true, nonegate: true, noextglob: true, windows: false, flags: 's' };
  const matches = glob ? picomatch(globs, settings) : () => options.beneath;
  return (given) => {
    const path = fold(given);
    if (path === folder) return glob === '' || glob === '**';
    return path.startsWith(prefix) && matches(path.slice(prefix.length));
  };
}

/**
 * What the deny and softDeny rules keep from being read. A folder that matches
 * is meant with all that it holds.
 */
export function deniedReadGlobs(
  settings: { permissions?: PermissionSettings },
  cwd: string,
  home: string,
): AnchoredGlob[] {
  const { deny, softDeny } = settings.permissions ?? {};
  const folders = { workspace: slashed(cwd), home: slashed(home) };
  return rulesOf({ deny, softDeny }, '')
    .filter((rule) => namesTool(rule, 'read'))
    .map((rule) => anchor(rule, folders));
}
