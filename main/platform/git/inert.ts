// A repository's settings can name programs: hooks, filters, diff drivers, a file monitor, a way
// to fetch. Whoever made the folder may have written them, so Coppice's own git runs none.

export const INERT_OPTIONS = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'log.showSignature=false',
].flatMap((setting) => ['-c', setting]);

/** A partial clone fetches what it lacks, by a command that its settings may choose. */
export const INERT_VARIABLES = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

export const LIST_DRIVERS = [
  'config',
  '--show-scope',
  '-z',
  '--get-regexp',
  '^(filter|hook)\\.|^merge\\..*\\.driver$',
];

// To see whether a submodule is dirty, git runs in it, under that repository's own settings.
const NO_SUBMODULES = '--ignore-submodules=dirty';
const NO_DIFF_DRIVERS = ['--no-ext-diff', '--no-textconv', NO_SUBMODULES];
const TAKES_A_VALUE = ['-c', '-C', '--git-dir', '--work-tree'];
const READS_NO_CONTENT = [
  'rev-parse',
  'symbolic-ref',
  'config',
  'for-each-ref',
  'merge-base',
  'rev-list',
  'check-ref-format',
  'commit-tree',
  'ls-tree',
  'mktree',
];

/** Whether the command could come to run a filter. */
export function readsContent(args: string[]): boolean {
  return !READS_NO_CONTENT.includes(args[subcommandIndex(args)] ?? '');
}

/** Adds the flags for which there is no setting. */
export function withInertFlags(args: string[]): string[] {
  const index = subcommandIndex(args);
  const name = args[index] ?? '';
  if (name === 'status') return args.toSpliced(index + 1, 0, NO_SUBMODULES);
  const compares = /^(diff(-.+)?|log|show)$/.test(name);
  return compares ? args.toSpliced(index + 1, 0, ...NO_DIFF_DRIVERS) : args;
}

/**
 * Variables that undo each driver that the repository sets, given the output of `LIST_DRIVERS`.
 * One that the user has set for all repositories, such as Git LFS, keeps the user's value.
 */
export function withoutOwnDrivers(listing: string, firstIndex: number): Record<string, string> {
  const users = new Map<string, string>();
  const undone = new Map<string, string>();
  for (const [, scope, key = '', value = ''] of listing.matchAll(
    /([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g,
  )) {
    if (key.startsWith('hook.')) undone.set(key.replace(/[^.]+$/, 'enabled'), 'false');
    // A driver that did nothing would pass for a clean merge, so it fails instead.
    else if (key.startsWith('merge.')) undone.set(key, 'false');
    else if (scope === 'local' || scope === 'worktree') undone.set(key, users.get(key) ?? '');
    else users.set(key, value);
  }
  // Unlike `-c`, these take any name: a filter's may hold an equals sign.
  const pairs = [...undone].flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${firstIndex + index}`, key] as const,
    [`GIT_CONFIG_VALUE_${firstIndex + index}`, value] as const,
  ]);
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(firstIndex + undone.size) };
}

function subcommandIndex(args: string[]): number {
  return args.findIndex(
    (word, index) => !word.startsWith('-') && !TAKES_A_VALUE.includes(args[index - 1] ?? ''),
  );
}
