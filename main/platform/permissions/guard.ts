// The guard preset. It looks at options and paths, since `rm -rf` can be spelt in many ways.
import { posix } from 'node:path';
import { msg, type Words } from '../../core/text/phrase';
import { isAbsolute, type Folders } from './globs';
import type { Match } from './policy';
import { gitSubcommand, hasOption, operandsOf } from './shell/options';
import { possiblePathsOf, surePathsOf, withOwnFolder } from './shell/paths';
import type { ShellCommand } from './shell/script';
import { literal, programOf, type Word } from './shell/words';

interface Seen {
  command: ShellCommand;
  program: string;
  args: Word[];
  folders: Folders;
}

const SYSTEM = 'bin|boot|dev|etc|home|lib|lib64|opt|sbin|usr|var|Users|System|Library|Windows';
const SYSTEM_FOLDER = new RegExp(`^(?:[a-z]:)?/(?:${SYSTEM})?$`, 'i');
const DISK = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper\/|md\d|dm-|loop\d)/;
const DEVICE = /^\/dev\/(?!null$|zero$|std|fd\/|tty|shm\/)/;

const rule = (list: Match['list'], text: Words, matches: (seen: Seen) => boolean) => ({
  list,
  text: msg`"${text}"`,
  source: msg`guard preset`,
  matches,
});

const WIPING_A_DISK = rule('deny', msg`wiping a disk`, ({ program, args }) => {
  if (/^(?:mkfs(?:\..+)?|mke2fs|newfs.*|wipefs|blkdiscard)$/.test(program)) return true;
  if (program === 'diskutil') return /erase|zero|random|partitionDisk/i.test(args[0]?.text ?? '');
  if (program === 'dd')
    return args.some(({ text }) => /^of=/.test(text) && DEVICE.test(text.slice(3)));
  if (program === 'cp') return DISK.test(args.at(-1)?.text ?? '');
  return /^(?:shred|tee|sgdisk)$/.test(program) && args.some(({ text }) => DISK.test(text));
});

export const GUARD_RULES = [
  rule('deny', 'sudo', ({ program }) => /^(?:sudo|sudoedit|doas|pkexec|su)$/.test(program)),
  rule('deny', msg`wiping the root`, (seen) => removedTrees(seen).some(isSystemFolder)),
  WIPING_A_DISK,
  rule('deny', msg`piping into a shell`, ({ command }) => command.runsPipe),
  rule('softDeny', msg`force pushes`, ({ program, command }) => {
    const [subcommand, ...args] = program === 'git' ? gitSubcommand(command.words) : [];
    const forces = hasOption(args, 'f', 'force-with-lease', 'mirror');
    return subcommand?.text === 'push' && (forces || args.some(({ text }) => text.startsWith('+')));
  }),
  rule(
    'softDeny',
    msg`rm -rf in the home folder`,
    (seen) => !followsCd(seen) && removesInHome(seen),
  ),
  rule(
    'softDeny',
    msg`rm -rf in the home folder, should a cd before it fail: give the path without the cd`,
    (seen) => followsCd(seen) && removesInHome(seen),
  ),
  rule('ask', msg`rm -rf that a variable could turn on the root or the home folder`, (seen) =>
    removedTrees(seen, possiblePathsOf).some(
      // An empty name in `./$NAME` gives the workspace, which is not what this rule is about.
      (path) =>
        isSystemFolder(path) ||
        isInHome(path === seen.folders.workspace ? `${path}/*` : path, seen.folders),
    ),
  ),
  rule('ask', msg`ssh, scp, sftp and remote rsync`, ({ program, args }) => {
    const isRemote = ({ text }: Word) => /^[^/]+:/.test(text);
    return (
      /^(?:ssh|scp|sftp)$/.test(program) || (program === 'rsync' && operandsOf(args).some(isRemote))
    );
  }),
];

export function guardMatches(command: ShellCommand, folders: Folders): Match[] {
  const [name, ...args] = command.words;
  const seen = { command, program: programOf(name) ?? '', args, folders };
  return GUARD_RULES.filter(({ matches }) => matches(seen));
}

/** Whether its arguments would matter to the guard, should its program be `rm` or `git`. */
export function mayConcernGuard(command: ShellCommand, folders: Folders): boolean {
  return ['rm', 'git'].some((name) => {
    const words = [literal(name), ...command.words.slice(1)];
    return guardMatches({ ...command, words }, folders).length > 0;
  });
}

export function guardMatchesWrite(path: string): Match[] {
  return DISK.test(path) ? [WIPING_A_DISK] : [];
}

/** What a command removes with all that it holds. */
function removedTrees({ command, program, args, folders }: Seen, read = surePathsOf): string[] {
  const has = (pattern: RegExp) => args.some(({ text }) => pattern.test(text));
  const empties = program === 'find' && has(/^-delete$/) && !has(/^-i?(?:name|path|regex)$/);
  const removes = program === 'rm' && hasOption(args, 'rR', 'recursive');
  if (!empties && !removes) return [];
  return (empties ? args.slice(0, 1) : operandsOf(args))
    .flatMap((word) => read(withOwnFolder(word), command.folders))
    .map((path) => posix.join(isAbsolute(path) ? '' : folders.workspace, path, empties ? '*' : ''))
    .map((path) => path.replace(/(?<=[^:])\/$/, ''));
}

function followsCd({ command }: Seen): boolean {
  return command.folders.length > 1;
}

function removesInHome(seen: Seen): boolean {
  return removedTrees(seen).some((path) => isInHome(path, seen.folders));
}

function isSystemFolder(path: string): boolean {
  return SYSTEM_FOLDER.test(path.replace(/(?<=\w)\/\*+$|(?<=\/)\*+$/, ''));
}

/** Most workspaces lie in the home folder, and clearing a build there is ordinary work. */
function isInHome(path: string, { home, workspace }: Folders): boolean {
  const isOwn = path.startsWith(`${workspace}/`) && !isWithin(workspace, home);
  return isWithin(home, path) && !isOwn;
}

function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
