import type { Client, WorktreeListing } from '../../contract';
import { CoppiceError, lines, msg } from '../../core/text/phrase';
import { KEPT_MS } from '../../features/worktrees/removal';
import { dayOf } from '../../providers/spending-log';
import { say, t } from '../speech';
import { inProject, type CommonFlags } from './subcommands';
import { printable, printAnswer, printError, printProgress } from './terminal-output';

export interface CreateFlags extends CommonFlags {
  base?: string;
  branch?: string;
  fetch?: boolean;
  withChanges?: boolean;
}

export function create(
  name: string,
  { json, trustProject, ...origin }: CreateFlags,
): Promise<void> {
  return inProject({ trustProject }, async (client, folder) => {
    const worktree = await showingSetUp(client, folder, name, () =>
      client.call('worktree/create', { folder, name, ...origin }),
    );
    printAnswer(json ? JSON.stringify(worktree) : worktree.path);
  });
}

export function restore(wanted: string, flags: CommonFlags): Promise<void> {
  return inProject(flags, async (client, folder) => {
    const { name } = await client.call('worktree/restore', { folder, name: wanted });
    printAnswer((await showingSetUp(client, folder, name)).path);
    const earlier = (await client.call('worktree/removed', { folder })).find(
      (each) => each.name === wanted,
    );
    if (earlier)
      printProgress(
        msg`Another ${wanted} was removed. "coppice worktree restore ${earlier.id}" brings that back.`,
      );
  });
}

export function removed(flags: CommonFlags): Promise<void> {
  return inProject(flags, async (client, folder) => {
    const all = await client.call('worktree/removed', { folder });
    if (flags.json) return printAnswer(JSON.stringify(all));
    if (all.length === 0) printProgress(msg`No removed worktree is kept.`);
    for (const { id, keptUntil } of all) {
      const { bytes } = await client.call('worktree/diskUse', { folder, name: id });
      printAnswer([id, t`until ${dayOf(keptUntil)}`, megabytes(bytes)].join('\t'));
    }
  });
}

export function empty(names: string[]): Promise<void> {
  return inProject({}, async (client, folder) => {
    const deleted = await client.call('worktree/empty', {
      folder,
      names: names.length > 0 ? names : undefined,
    });
    if (deleted.length === 0) printProgress(msg`No removed worktree is kept.`);
    for (const { id } of deleted) printProgress(msg`Deleted ${id} for good.`);
  });
}

export function files(name: string, flags: CommonFlags): Promise<void> {
  return inProject(flags, async (client, folder) => {
    const holdings = await client.call('worktree/holdings', { folder, name });
    if (flags.json)
      return printAnswer(JSON.stringify(holdings.map(({ kind, what }) => ({ kind, what }))));
    if (holdings.length === 0) printProgress(msg`${name} holds no work of its own.`);
    for (const { kind, what } of holdings) printAnswer(`${kind}\t${what}`);
  });
}

export function list(flags: CommonFlags): Promise<void> {
  return inProject(flags, async (client, folder) => {
    const worktrees = await client.call('worktree/list', { folder });
    if (flags.json) return printAnswer(JSON.stringify(worktrees));
    if (worktrees.length === 0) printProgress(msg`This project has no worktree.`);
    for (const { name, state, path } of worktrees) {
      const { bytes } = await client.call('worktree/diskUse', { folder, name });
      printAnswer([name, state, megabytes(bytes), path].join('\t'));
    }
  });
}

export function remove(name: string, { discard }: { discard?: boolean }): Promise<void> {
  return inProject({}, async (client, folder) => {
    await client.call('worktree/remove', { folder, name, discard });
    const until = dayOf(Date.now() + KEPT_MS);
    printProgress(
      msg`Removed ${name}. Until ${until}, "coppice worktree restore ${name}" brings it back.`,
    );
  });
}

export function archive(name: string): Promise<void> {
  return inProject({}, (client, folder) => client.call('worktree/archive', { folder, name }));
}

/** Finding conflicts is no failure. Being unable to look for some is. */
export function conflicts(flags: { json?: boolean }): Promise<void> {
  return inProject({}, async (client, folder) => {
    const forecast = await client.call('conflicts/list', { folder });
    const found = forecast.conflicts.map(({ sides: [first, second], files }) => ({
      worktrees: [first.name, second.name],
      files,
      ...(second.type === 'base' && { base: second.name }),
    }));
    if (flags.json) printAnswer(JSON.stringify(found));
    else {
      for (const { worktrees, files, base } of found) {
        const [one, other] = worktrees;
        const heading = base
          ? msg`${one} will conflict with its base ${other} in:`
          : msg`${one} will conflict with ${other} in:`;
        printAnswer([say(heading), ...files].join('\n  '));
      }
      if (found.length + forecast.problems.length === 0)
        printProgress(msg`No conflict is in sight.`);
    }
    if (forecast.problems.length > 0)
      throw new CoppiceError('failed', lines(forecast.problems.map(({ message }) => message)));
  });
}

/** For `--worktree`: the worktree of that name, made if it is missing. */
export function enter(client: Client, folder: string, name: string): Promise<WorktreeListing> {
  return showingSetUp(client, folder, name, async () => {
    const exists = async () =>
      (await client.call('worktree/list', { folder })).some((each) => each.name === name);
    if (await exists()) return;
    const { branches } = await client.call('worktree/facts', { folder });
    const branch = branches.find((each) => each === `coppice/${name}`);
    await client.call('worktree/create', { folder, name, branch }).catch(async (error: unknown) => {
      // Another run may have made it in the same moment.
      if (!(error instanceof CoppiceError) || !(await exists())) throw error;
    });
  });
}

async function showingSetUp(
  client: Client,
  folder: string,
  name: string,
  first?: () => Promise<unknown>,
) {
  const show = ({ text }: { text: string }) => process.stderr.write(printable(text));
  const stop = await client.subscribe('worktree/output', { folder, name }, show);
  try {
    await first?.();
    const worktree = await client.call('worktree/ready', { folder, name });
    for (const warning of worktree.warnings) printError(warning);
    for (const { problem } of worktree.lacks ?? []) printError(problem);
    return worktree;
  } finally {
    stop();
  }
}

function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 2 ** 20)} MB`;
}
