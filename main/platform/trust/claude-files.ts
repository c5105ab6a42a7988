// A project's settings for Claude Code. Their deny and ask rules always count, and the rest after trust.
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  readClaudeSettings,
  withoutHooks,
  type ClaudeSettings,
} from '../config/claude-code/settings';
import { Home } from '../config/home';
import { mergeSettings } from '../config/merge';
import { realOrSame } from '../files/entries';
import { slashed } from '../files/real-path';
import type { Layout } from '../git/layout';
import { digestOf } from './record';

const [SHARED, PERSONAL] = ['settings.json', 'settings.local.json'];

/**
 * Those at the top of the repository, then those of the subfolder that was opened. In a worktree,
 * the main checkout's personal file holds too. Its shared one stands in for one that the worktree
 * lacks, and otherwise still restricts.
 */
export async function readClaudeFiles(
  home: Home,
  cwd: string,
  layout: Layout | undefined,
  areHooksOff: boolean,
) {
  const { root = cwd, mainRoot = cwd } = layout ?? {};
  const inPlace = async (place: string) => {
    const folders = new Set(
      [place, join(mainRoot, relative(root, place))].map((each) => join(each, '.claude')),
    );
    const read = async (from: string, name: string) => {
      const found = await readClaudeSettings(join(from, name), slashed(relative(cwd, place)));
      // Opened in the user's home, `.claude` is their own.
      return found && (await realOrSame(from)) !== (await realOrSame(home.claudeFolder))
        ? { ...found, place }
        : undefined;
    };
    const [shared, personal, mainShared, mainPersonal] = await Promise.all(
      [...folders].flatMap((from) => [read(from, SHARED), read(from, PERSONAL)]),
    );
    const restricting = shared &&
      mainShared && { ...mainShared, granting: {}, allowed: [], unused: [], warnings: [] };
    return [
      isDeepStrictEqual(restricting?.restricting, shared?.restricting) ? undefined : restricting,
      shared ?? mainShared,
      personal && mainPersonal && saysTheSame(personal, mainPersonal) ? undefined : mainPersonal,
      personal,
    ];
  };
  const files = (await Promise.all([...new Set([root, cwd])].map(inPlace)))
    .flat()
    .filter((found) => found !== undefined);
  const isOff = areHooksOff || files.some(({ turnsHooksOff }) => turnsHooksOff);
  return files.map((found) => partOf(isOff ? withoutHooks(found) : found, found.place));
}

function saysTheSame(a: ClaudeSettings, b: ClaudeSettings): boolean {
  return isDeepStrictEqual({ ...a, file: '' }, { ...b, file: '' });
}

/** `projectFolder` is the folder of this checkout that the file is for. It is no part of what is trusted. */
function partOf(
  { file, restricting, granting, allowed, warnings, unused }: ClaudeSettings,
  projectFolder: string,
) {
  const hooks = granting.hooks?.map((hook) => ({ ...hook, projectFolder }));
  const items = [
    { name: 'permissions.allow', value: allowed },
    { name: 'hooks', value: granting.hooks ?? [] },
  ]
    .filter(({ value }) => value.length > 0)
    .map((setting) => ({ ...setting, source: file, digest: digestOf(setting) }));
  return {
    file,
    all: mergeSettings([restricting, { ...granting, ...(hooks && { hooks }) }]),
    harmless: restricting,
    items,
    warnings,
    unused,
  };
}
