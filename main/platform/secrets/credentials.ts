// Tells the files that hold a credential, of which Coppice makes no copy.
import { relative } from 'node:path';
import { isInside, slashed } from '../files/real-path';
import { ANYWHERE } from './catalogue';
import { formatOf, secretsIn } from './formats';
import { knownKeys } from './known-keys';
import { namesInAnyHome } from './places';

/** A larger file is no credential, whatever it holds. */
export const LARGEST_CREDENTIAL_BYTES = 65_536;

// Another user's home, or a copy of one, may lie anywhere. `.history` is also an editor's folder.
const IN_ANY_HOME = namesInAnyHome().filter((path) => path !== '.history');
const oneOf = (start: string, names: string[]) =>
  new RegExp(`${start}(?:${[...new Set(names)].join('|').replaceAll('.', '\\.')})(?:/|$)`, 'i');
const WELL_KNOWN = oneOf('/', [...IN_ANY_HOME, ...ANYWHERE]);
const FROM_HOME = oneOf('^/', IN_ANY_HOME);
const IN_PROJECT = oneOf('/', ANYWHERE);
// As a key file has it, or a service account's JSON. Source code that only quotes one is no match.
const PRIVATE_KEY = /(?:^|"private_key": ?")-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:$|\\n)/m;

/** `path` is absolute, with forward slashes, and with one at the end for a folder. */
export function isCredentialPlace(path: string): boolean {
  return WELL_KNOWN.test(path);
}

/** The same, where a project's own folders may have any name. All three paths are real ones. */
export function isCredentialFor(project: string, userFolder: string, path: string): boolean {
  const from = (folder: string) => `/${slashed(relative(folder, path))}`;
  if (!isInside(project, path)) return isCredentialPlace(slashed(path));
  if (isInside(project, userFolder)) return isCredentialPlace(from(project));
  return IN_PROJECT.test(from(project)) || FROM_HOME.test(from(userFolder));
}

export function holdsCredential(path: string, content: string): boolean {
  const format = formatOf(path);
  return (
    PRIVATE_KEY.test(content) ||
    (format !== undefined && secretsIn(format, content).length > 0) ||
    knownKeys.mask(content) !== content
  );
}
