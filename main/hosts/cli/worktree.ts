import { resolve } from 'node:path';
import { CoppiceError } from '../../core/errors';
import type { Client } from '../../engine/client';
import type { WorktreeListing } from '../../engine/contract';
import { printable, printAnswer, printError, printProgress } from './terminal-output';
import { withEngine } from './with-engine';

export interface WorktreeFlags {
  json?: boolean;
  trustProject?: boolean;
}

export interface CreateFlags extends WorktreeFlags {
  base?: string;
  branch?: string;
  fetch?: boolean;
  withChanges?: boolean;
}

/** Runs `work` on the project in the current folder. */
export function inProject<Result>(
  flags: WorktreeFlags,
  work: (client: Client, folder: string) => Promise<Result>,
) {
  return withEngine(async (engine) => {
    const [client, folder] = [engine.connect(), resolve('.')];
    if (flags.trustProject) await client.call('project/vouch', { folder });
    return work(client, folder);
  });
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

export function restore(name: string, flags: WorktreeFlags): Promise<void> {
  return inProject(flags, async (client, folder) =>
    printAnswer((await showingSetUp(client, folder, name)).path),
  );
}

export function list(flags: WorktreeFlags): Promise<void> {
  return inProject(flags, async (client, folder) => {
    const worktrees = await client.call('worktree/list', { folder });
    if (flags.json) return printAnswer(JSON.stringify(worktrees));
    if (worktrees.length === 0) printProgress('This project has no worktree.');
    for (const { name, state, path } of worktrees) {
      const { bytes } = await client.call('worktree/diskUse', { folder, name });
      printAnswer([name, state, `${Math.ceil(bytes / 2 ** 20)} MB`, path].join('\t'));
    }
  });
}

export function remove(name: string, { discard }: { discard?: boolean }): Promise<void> {
  return inProject({}, (client, folder) =>
    client.call('worktree/remove', { folder, name, discard }),
  );
}

export function archive(name: string): Promise<void> {
  return inProject({}, (client, folder) => client.call('worktree/archive', { folder, name }));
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
  const show = (text: string) => process.stderr.write(printable(text));
  const stop = await client.subscribe('worktree/output', { folder, name }, ({ text }) =>
    show(text),
  );
  try {
    await first?.();
    const worktree = await client.call('worktree/ready', { folder, name });
    for (const warning of worktree.warnings) printError(warning);
    return worktree;
  } finally {
    stop();
  }
}
