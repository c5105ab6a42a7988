import { homedir } from 'node:os';
import { posix } from 'node:path';
import type { PermissionSettings } from '../config/sections/permissions';
import { slashed } from '../files/real-path';
import { anchor } from './globs';
import { namesTool, rulesOf } from './rules';

/**
 * Absolute globs of what the deny and softDeny rules keep from being read. A folder that matches
 * is meant with all that it holds.
 */
export function deniedReadGlobs(
  settings: { permissions?: PermissionSettings },
  cwd: string,
  home = homedir(),
): string[] {
  const { deny, softDeny } = settings.permissions ?? {};
  const folders = { workspace: slashed(cwd), home: slashed(home) };
  return rulesOf({ deny, softDeny }, '')
    .filter((rule) => namesTool(rule, 'read'))
    .map((rule) => anchor(rule, folders))
    .map(({ base, glob }) => posix.join(base, glob));
}
