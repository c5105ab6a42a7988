// git's settings can name programs, so the real ones take from a command only what says where a
// branch or a submodule belongs. Its other settings hold in the sandbox alone.
import { dirname, join, resolve } from 'node:path';
import { areAlike } from '../../../core/json';
import { isInside, realDestination } from '../../files/real-path';
import type { Git } from '../../git/git';
import { secretsIn } from '../../secrets/formats';
import { contentOf, digestOf, type Content } from './folder';
import { realRefs } from './real-refs';
import { isRefName, mayMove, type Rights } from './ref-rules';
import { isWorktree, listed, type Pair, type Round } from './round';

export type Setting = [key: string, value: string];

export interface SettingRights {
  refs: () => Promise<Rights>;
  /** Of a submodule's repository: the checkout that its files must be in. */
  within?: string;
}

/** Of one file: what the stand-in was given, what it holds now, and what the real one holds. */
type Changes = { name: string; file: string } & Record<'given' | 'wanted' | 'real', Setting[]>;

const PLACEHOLDER = /withheld[\da-f]{32}/;
const LOGIN = /(?<=\b(?:https?|ftps?):\/\/)[^/\s]*@|(?<=:\/\/[^/:@\s]*):[^/\s]*(?=@)/gi;
/** A stand-in keeps its refs in files. */
const NOT_SHOWN = 'extensions.refstorage';
const SPARSE = /^(?:core\.sparsecheckout(?:cone)?|index\.sparse)$/;
/** git and Git LFS write these by themselves. */
const NOT_WORTH_TELLING = /^(?:lfs\.|filter\.lfs\.|core\.repositoryformatversion$)/;

/** `name` is `config` or `config.worktree`. */
export async function exchangeSettings(
  round: Round,
  { real, inside }: Pair,
  name: string,
  rights: SettingRights,
): Promise<void> {
  const { git, base, sightings } = round;
  const file = join(real.root, name);
  const readReal = async () =>
    (await real.hasFile(name))
      ? sightings.of(`settings ${file}`, [file], () => readSettings(git, file))
      : [];
  const given = base.settings[name] ?? [];
  let digest = (await inside.hasFile(name)) ? await inside.digest(name) : undefined;
  if (digest !== digestOf(fileOf(given))) {
    const content = await inside.read(name);
    digest = digestOf(content);
    const wanted = content && (await readSettings(git, '-', content).catch(() => undefined));
    const changes = { name, file, given, wanted: wanted ?? given, real: await readReal() };
    if (!(await bringOut(round, changes, rights))) return round.defer(name);
    base.settings[name] = changes.wanted;
  }

  const actual = await readReal();
  const kept = Object.entries(round.notes.settings).flatMap(([place, { values, over }]) => {
    const key = place.slice(name.length + 1);
    const holds = place.startsWith(`${name} `) && areAlike(valuesOf(shown(actual), key), over);
    return holds ? [{ key, values }] : [];
  });
  const lent = await withPlaceholders(round, file);
  const next = [
    ...[...shown(actual).filter(([key]) => valuesOf(lent, key).length === 0), ...lent].filter(
      ([key]) => kept.every((each) => each.key !== key),
    ),
    ...kept.flatMap(({ key, values }) => values.map((value): Setting => [key, value])),
  ];
  const content = fileOf(next);
  if (digest === digestOf(content) || (await inside.replace(name, content, digest)))
    base.settings[name] = next;
}

/** False if the real file is locked. */
async function bringOut(round: Round, changes: Changes, rights: SettingRights): Promise<boolean> {
  const { name, file, given, wanted, real } = changes;
  const keys = [...new Set([...given, ...wanted].map(([key]) => key))].filter(
    (key) => !areAlike(valuesOf(given, key), valuesOf(wanted, key)),
  );
  const [kept, shared]: [string[], string[]] = [[], []];
  for (const key of keys) {
    const verdict = await verdictOn(round, key, changes, rights);
    if (verdict !== 'put back') (verdict === 'shared' ? shared : kept).push(key);
  }
  for (const key of shared) {
    const [first, ...rest] = valuesOf(wanted, key);
    const steps = [
      first === undefined ? ['--unset-all', '--', key] : ['--replace-all', '--', key, first],
      ...rest.map((value) => ['--add', '--', key, value]),
    ];
    // The status 5 says that there was nothing to unset.
    for (const step of steps)
      if ((await round.git.ask(['config', '--file', file, ...step], { alsoFine: 5 })) === undefined)
        return false;
  }
  if (kept.length === 0 && !shared.some((key) => `${name} ${key}` in round.notes.settings))
    return true;
  await round.changeNotes(({ settings }) => {
    for (const key of [...shared, ...kept]) delete settings[`${name} ${key}`];
    for (const key of kept) {
      const [values, over] = [valuesOf(wanted, key), valuesOf(shown(real), key)];
      if (!areAlike(values, over)) settings[`${name} ${key}`] = { values, over };
    }
  });
  const told = kept.filter(
    (key) => `${name} ${key}` in round.notes.settings && !NOT_WORTH_TELLING.test(key),
  );
  if (told.length > 0)
    round.tell(
      `The git settings ${listed(told)} now hold for this workspace's sandboxed commands only. ` +
        "If the user's own git needs them, set them outside the sandbox.",
    );
  return true;
}

/** The user's remotes that the stand-in lacks or has at another address. Theirs stay as they are. */
export async function remotesApart({ git, common }: Round): Promise<string[]> {
  const [real, wanted] = await Promise.all([
    readSettings(git, join(common.real.root, 'config')),
    readSettings(git, '-', (await common.inside.read('config')) ?? contentOf('')).catch(() => []),
  ]);
  return apart(wanted, real);
}

function apart(wanted: Setting[], real: Setting[]): string[] {
  return shown(real).flatMap(([key]) => {
    const [section, remote, variable] = partsOf(key);
    const differs = () => !areAlike(valuesOf(shown(wanted), key), valuesOf(shown(real), key));
    return section === 'remote' && variable === 'url' && remote && differs() ? remote : [];
  });
}

/** Removing a remote unsets its branches' upstreams, which must stay with that change. */
function followsOwnRemote(key: string, wanted: Setting[], real: Setting[]): boolean {
  const [section, branch, variable] = partsOf(key);
  const [remote = ''] = valuesOf(real, `branch.${branch}.remote`);
  return (
    section === 'branch' &&
    /^(?:remote|merge)$/.test(variable) &&
    apart(wanted, real).includes(remote)
  );
}

/** The files and the index are sparse for the user too, so the switches that say so must follow. */
function isSparseSwitch(round: Round, key: string, { name, wanted, real }: Changes): boolean {
  if (!valuesOf(wanted, key).every((value) => /^(?:true|false)$/.test(value))) return false;
  if (SPARSE.test(key)) return name === 'config.worktree' || !isWorktree(round);
  // With it, these two would come to hold for every worktree.
  const isPlain =
    valuesOf(real, 'core.worktree').length === 0 && !valuesOf(real, 'core.bare').includes('true');
  return isPlain && key === 'extensions.worktreeconfig' && valuesOf(wanted, key).includes('true');
}

async function verdictOn(
  round: Round,
  key: string,
  changes: Changes,
  { refs, within }: SettingRights,
): Promise<'shared' | 'kept' | 'put back'> {
  const { wanted, real } = changes;
  if (followsOwnRemote(key, wanted, real)) return 'kept';
  if (isSparseSwitch(round, key, changes)) return 'shared';
  const values = valuesOf(wanted, key);
  const { isNew } = round.base;
  const [section, subject, variable] = partsOf(key);
  const sharedIf = (isFit: (value: string) => boolean) => (values.every(isFit) ? 'shared' : 'kept');
  if (section === 'branch' && subject) {
    const all = await realRefs(round);
    if (!mayMove(`refs/heads/${subject}`, await refs(), all)) return 'put back';
    // A remote that only the sandbox knows, or an address, would redirect the user's push.
    const isKnown = (remote: string) =>
      remote === '.' || isNew === true || valuesOf(real, `remote.${remote}.url`).length > 0;
    if (variable === 'remote' || variable === 'pushremote') return sharedIf(isKnown);
    if (variable === 'merge') return sharedIf(isRefName);
    if (variable === 'rebase') return sharedIf((value) => /^(true|false|merges)$/.test(value));
    return variable === 'description' ? 'shared' : 'kept';
  }
  if (section === 'submodule' && subject && valuesOf(real, key).length === 0) {
    if (variable === 'url') return sharedIf(isAddress);
    if (variable === 'active') return sharedIf((value) => value === 'true');
  }
  if (key === 'core.worktree' && within) {
    const places = await Promise.all(
      values.map((value) => realDestination(resolve(round.own.real.root, value))),
    );
    const isFit = (place: string) =>
      isInside(within, dirname(place)) && !/\/\.git(\/|$)/.test(place.slice(within.length));
    return places.every(isFit) ? 'shared' : 'put back';
  }
  if (isNew && key === 'remote.origin.url') return sharedIf(isAddress);
  if (isNew && key === 'remote.origin.fetch')
    return sharedIf((value) => /^\+refs\/heads\/\S+:refs\/remotes\/origin\/\S+$/.test(value));
  return isNew ? 'put back' : 'kept';
}

/** Neither an option nor a program that stands in for a transport. */
export function isAddress(value: string): boolean {
  return /^(?!-|\w+::)./.test(value);
}

/** `file` is `-` for `content`, which git then only parses. */
export async function readSettings(git: Git, file: string, content?: Content): Promise<Setting[]> {
  const command = ['config', '--file', file, '--no-includes', '--list', '-z'];
  const records = await git.fields(command, { input: content?.bytes });
  return records.map((record) => {
    const end = record.indexOf('\n');
    return end < 0 ? [record, 'true'] : [record.slice(0, end), record.slice(end + 1)];
  });
}

export function valuesOf(settings: Setting[], wanted: string): string[] {
  return settings.flatMap(([key, value]) => (key === wanted ? [value] : []));
}

/** Without credentials. A blank one would be sent, and be refused where none is needed. */
function shown(settings: Setting[]): Setting[] {
  return settings
    .map(([key, value]): Setting => [key.replace(LOGIN, ''), value.replace(LOGIN, '')])
    .filter(
      ([key, value]) =>
        key !== NOT_SHOWN &&
        !key.endsWith('.extraheader') &&
        secretsIn('git', `${key} = ${value}`).length === 0,
    );
}

/** The settings in the sandbox's copy of the file for which the proxy can put a credential in. */
async function withPlaceholders(
  { git, sightings, copies }: Round,
  file: string,
): Promise<Setting[]> {
  const copy = copies.find(({ path }) => path === file)?.from;
  const settings = copy ? await sightings.of(copy, [], () => readSettings(git, copy)) : [];
  return settings.filter((setting) => PLACEHOLDER.test(setting.join(' ')));
}

export function fileOf(settings: Setting[]): Content | undefined {
  const escaped = (text: string) => text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
  let current = '';
  const lines = settings.map(([key, value]) => {
    const [section, subject, variable] = partsOf(key);
    const heading =
      subject === undefined ? `[${section}]\n` : `[${section} "${escaped(subject)}"]\n`;
    const start = heading === current ? '' : (current = heading);
    const isPlain = /^[^\s#;]+$/.test(value);
    return `${start}\t${variable} = ${isPlain ? escaped(value) : `"${escaped(value)}"`}\n`;
  });
  return lines.length > 0 ? contentOf(lines.join('')) : undefined;
}

function partsOf(key: string): [section: string, subject: string | undefined, variable: string] {
  const [, section = '', subject, variable = ''] =
    /^([^.]*)(?:\.([^]*))?\.([^.]*)$/.exec(key) ?? [];
  return [section, subject, variable];
}
