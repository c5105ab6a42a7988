import { saveSetting } from '../../config/settings-file';
import { CoppiceError, messageOf } from '../../core/errors';
import { diskUse } from '../../worktrees/disk-use';
import { nameFrom } from '../../worktrees/names';
import { wouldLose } from '../../worktrees/removal';
import type { WorktreeView, worktreeCommands, worktreeTopics } from '../contract/worktrees';
import { factsOf, NO_FACTS } from '../worktrees/facts';
import type { Measured } from '../worktrees/progress';
import { listingOf } from '../worktrees/project-worktrees';
import type { CommandHandlers, TopicHandlers } from './types';

export const worktreeHandlers: CommandHandlers<typeof worktreeCommands> = {
  async 'worktree/create'({ folder, name, about = '', ...origin }, { groves }) {
    const { worktrees, subfolder, checkout } = await groves.at(folder);
    const naming =
      name === undefined ? { name: nameFrom(origin.branch ?? about), orSimilar: true } : { name };
    return listingOf(await worktrees.create({ ...origin, ...naming, subfolder, checkout }));
  },

  async 'worktree/ready'({ folder, name }, { groves }) {
    const { worktrees } = await groves.at(folder);
    const worktree = await worktrees.store.get(name);
    // What an agent wrote meanwhile would be taken for set-up's, and neither land nor be kept.
    if (worktree.state === 'failed' && (await worktrees.isBusy(worktree)))
      throw new CoppiceError('failed', `An agent is working in ${name}. Stop it first.`);
    return listingOf(await worktrees.ready(name));
  },

  async 'worktree/list'({ folder }, { groves }) {
    const { store } = (await groves.at(folder)).worktrees;
    return Promise.all((await store.records.list()).map(listingOf));
  },

  'worktree/facts': ({ folder }, { groves }) =>
    groves
      .at(folder)
      .then(factsOf, (error: unknown) => ({ ...NO_FACTS, problem: messageOf(error) })),

  async 'worktree/saveScripts'({ folder, ...scripts }, { groves, home }) {
    const { worktrees, subfolder } = await groves.at(folder);
    for (const [key, command] of Object.entries(scripts)) {
      await saveSetting(
        home.projectSettingsFile(worktrees.projectId),
        ['worktree', key],
        command.trim() || undefined,
      );
    }
    await worktrees.settings(subfolder);
    worktrees.changed.emit();
  },

  async 'worktree/diskUse'({ folder, name }, { groves }) {
    const { store } = (await groves.at(folder)).worktrees;
    return { bytes: await diskUse((await store.get(name)).path) };
  },

  async 'worktree/holdings'({ folder, name }, { groves }) {
    const { store } = (await groves.at(folder)).worktrees;
    return wouldLose(store, await store.get(name));
  },

  'worktree/remove': async ({ folder, name, discard = false }, { groves }) =>
    (await groves.at(folder)).worktrees.remove(name, discard),

  'worktree/archive': async ({ folder, name }, { groves }) =>
    (await groves.at(folder)).worktrees.archive(name),

  async 'worktree/serve'({ folder, name, running }, { groves }) {
    const { worktrees, servers } = await groves.at(folder);
    if (running) await servers.start(await worktrees.ready(name));
    else servers.stop(name);
  },

  async 'session/move'({ sessionId, name }, { groves, sessions }) {
    const session = await sessions.get(sessionId);
    if (session.isAtWork) throw new CoppiceError('usage', 'The agent is working. Stop it first.');
    const { worktrees, subfolder } = await groves.of(session.workspace);
    const worktree = name === undefined ? undefined : await worktrees.store.get(name);
    if (worktree && worktree.state !== 'preparing' && worktree.state !== 'failed')
      await worktrees.ready(worktree.name);
    const workspace = await (worktree
      ? worktrees.workspaceOf(worktree)
      : worktrees.mainWorkspace(subfolder));
    if (workspace === session.workspace)
      throw new CoppiceError('usage', 'The agent is already there.');
    return { sessionId: (await sessions.move(session, workspace)).id };
  },
};

export const worktreeFeeds: TopicHandlers<typeof worktreeTopics> = {
  async worktrees({ folder }, emit, { groves }) {
    const grove = await groves.at(folder).catch(() => undefined);
    if (!grove) {
      emit({ type: 'snapshot', worktrees: [] });
      return () => undefined;
    }
    const { progress, servers } = grove;
    const viewOf = async ({ worktree, progress }: Measured): Promise<WorktreeView> => ({
      ...(await listingOf(worktree)),
      race: worktree.race ?? null,
      progress: progress ?? null,
      server: await servers.viewOf(worktree).catch(() => null),
    });
    let shown = Promise.resolve();
    const show = async (measured: Measured[]) =>
      emit({ type: 'snapshot', worktrees: await Promise.all(measured.map(viewOf)) });
    return progress.on(
      (measured) => void (shown = shown.then(() => show(measured)).catch(() => undefined)),
    );
  },

  async 'worktree/output'({ folder, name }, emit, { groves }) {
    const { worktrees } = await groves.at(folder);
    emit({ type: 'snapshot', text: worktrees.outputOf(name) });
    return worktrees.printed.on(
      (printed) => printed.name === name && emit({ type: 'more', text: printed.text }),
    );
  },
};
