import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { CoppiceError, wordsOf } from '../../core/text/phrase';
import type { EngineApi } from '../../engine/api/feature';
import { commandRoutes, topicRoutes, type Routes } from '../../engine/api/routes';
import { followSnapshots } from '../../engine/api/snapshots';
import { belongsTo, worktreeOf } from '../../engine/workspace/worktree-belonging';
import { identityOf, keptFolderOf, type Worktree } from '../../engine/workspace/worktree-records';
import { saveSetting } from '../../platform/config/settings-file';
import {
  worktreeCommands,
  worktreeTopics,
  type RemovedWorktree,
  type WorktreeView,
} from './contract';
import { withVersions, wouldLose } from './holdings';
import { patternFor } from './ignoring';
import type { Measured } from './progress';
import { listingOf } from './project-worktrees';
import { empty, hasExpired, keptUntil } from './removal';
import type { Repositories } from './repositories';
import { factsOf, NO_FACTS, setUpViewOf } from './set-up-view';
import { namingFor, type Worktrees } from './worktrees';

export function worktreeRoutes(engine: EngineApi, repositories: Repositories): Routes {
  const { home, sessions } = engine;

  const commands = commandRoutes(worktreeCommands, {
    async 'worktree/create'({ folder, name, about = '', ...origin }) {
      const { worktrees, subfolder, checkout } = await repositories.at(folder);
      const naming = name === undefined ? namingFor(origin.branch ?? about) : { name };
      return listingOf(await worktrees.create({ ...origin, ...naming, subfolder, checkout }));
    },

    async 'worktree/ready'({ folder, name }) {
      const { worktrees } = await repositories.at(folder);
      const worktree = await worktrees.store.get(name);
      // What an agent wrote meanwhile would be taken for set-up's, and neither land nor be kept.
      if (worktree.state === 'failed') await worktrees.refuseIfBusy(worktree);
      return listingOf(await worktrees.ready(name));
    },

    async 'worktree/list'({ folder }) {
      const { store } = (await repositories.at(folder)).worktrees;
      return Promise.all((await store.records.list()).map(listingOf));
    },

    'worktree/facts': ({ folder }) =>
      repositories
        .at(folder)
        .then(factsOf, (error: unknown) => ({ ...NO_FACTS, problem: wordsOf(error) })),

    async 'worktree/saveScripts'({ folder, ...scripts }) {
      const { worktrees, subfolder } = await repositories.at(folder);
      const file = home.projectSettingsFile(worktrees.projectId);
      for (const [key, command] of Object.entries(scripts))
        await saveSetting(file, ['worktree', key], command.trim() || undefined);
      await worktrees.settings(subfolder);
      worktrees.changed.emit();
    },

    'worktree/setUp': async ({ folder, branch }) =>
      setUpViewOf(await repositories.at(folder), branch),

    async 'worktree/saveSetUp'({ folder, install, copy }) {
      const { worktrees } = await repositories.at(folder);
      const file = home.projectSettingsFile(worktrees.projectId);
      if (install) await saveSetting(file, ['worktree', 'install'], install);
      if (!copy) return;
      const patterns = new Set(await worktrees.ownCopyPatterns());
      for (const [path, isCopied] of Object.entries(copy))
        patterns[isCopied ? 'add' : 'delete'](patternFor(path));
      await saveSetting(file, ['worktree', 'copy'], patterns.size > 0 ? [...patterns] : undefined);
    },

    async 'worktree/install'({ folder, name }) {
      const { worktrees } = await repositories.at(folder);
      const worktree = await worktrees.store.get(name);
      await worktrees.refuseIfBusy(worktree);
      return listingOf(await worktrees.setUpAgain(worktree));
    },

    async 'worktree/skipInstalls'({ folder, name }) {
      const { store, scripts } = (await repositories.at(folder)).worktrees;
      scripts.installer.skip(await store.get(name));
    },

    async 'worktree/diskUse'({ folder, name }) {
      const { store } = (await repositories.at(folder)).worktrees;
      const worktree = await liveOrRemoved(store, name);
      return { bytes: await diskUse(worktree.kept ? keptFolderOf(worktree) : worktree.path) };
    },

    async 'worktree/holdings'({ folder, name }) {
      const { store } = (await repositories.at(folder)).worktrees;
      const worktree = await liveOrRemoved(store, name);
      const holdings = await wouldLose(store, worktree, true);
      return worktree.removedAt === undefined ? withVersions(worktree, holdings) : holdings;
    },

    'worktree/remove': async ({ folder, name, discard, seen }) =>
      (await repositories.at(folder)).worktrees.remove(name, { discard, seen, isAsked: true }),

    'worktree/removed': async ({ folder }) =>
      removedIn((await repositories.at(folder)).worktrees.store),

    async 'worktree/restore'({ folder, name }) {
      const { worktrees } = await repositories.at(folder);
      return listingOf(await worktrees.restore(await liveOrRemoved(worktrees.store, name)));
    },

    async 'worktree/empty'({ folder, names }) {
      const { worktrees } = await repositories.at(folder);
      for (const name of names ?? []) await worktrees.store.getRemoved(name);
      const isNamed = (each: Worktree) =>
        !names || names.includes(each.name) || names.includes(identityOf(each));
      const deleted = await empty(worktrees.store, isNamed).finally(() => worktrees.changed.emit());
      return deleted.map(removalOf);
    },

    async 'session/setUp'({ sessionId }) {
      const session = await sessions.getInFolder(sessionId);
      const { worktrees } = await repositories.of(session.workspace);
      const name = session.workspace.worktreeName ?? '';
      const isWaiting = session.inbox.queued.length > 0 && !session.isRunning;
      if (isWaiting) await Promise.all([worktrees.readyForAgent(name), session.continue()]);
      else await worktrees.ready(name);
    },

    async 'session/restoreWorktree'({ sessionId }) {
      const session = await sessions.get(sessionId);
      const { worktrees } = await repositories.of(session.workspace);
      let worktree = await worktreeOf(worktrees.store.records, session.summary);
      if (!worktree)
        throw CoppiceError.notFound`This conversation's worktree has been removed, and is no longer kept.`;
      worktree = await worktrees.restore(worktree);
      if (belongsTo(session.summary, worktree)) return { sessionId };
      const workspace = await worktrees.workspaceOf(worktree);
      return { sessionId: (await sessions.move(session, workspace)).id };
    },

    'worktree/archive': async ({ folder, name }) =>
      (await repositories.at(folder)).worktrees.archive(name),

    async 'worktree/serve'({ folder, name, running }) {
      const { worktrees, servers } = await repositories.at(folder);
      if (running) await servers.start(await worktrees.ready(name));
      else servers.stop(name);
    },

    async 'session/move'({ sessionId, name }) {
      const session = await sessions.get(sessionId);
      if (session.isAtWork) throw CoppiceError.usage`The agent is working. Stop it first.`;
      const { worktrees, subfolder } = await repositories.of(session.workspace);
      const worktree = name === undefined ? undefined : await worktrees.store.get(name);
      if (worktree && worktree.state !== 'preparing' && worktree.state !== 'failed')
        await worktrees.ready(worktree.name);
      const workspace = await (worktree
        ? worktrees.workspaceOf(worktree)
        : worktrees.mainWorkspace(subfolder));
      if (workspace === session.workspace && (!worktree || belongsTo(session.summary, worktree)))
        throw CoppiceError.usage`The agent is already there.`;
      return { sessionId: (await sessions.move(session, workspace)).id };
    },
  });

  const topics = topicRoutes(worktreeTopics, {
    async worktrees({ folder }, emit) {
      const repository = await repositories.at(folder).catch(() => undefined);
      if (!repository) {
        emit({ type: 'snapshot', worktrees: [] });
        return () => undefined;
      }
      const { progress, servers } = repository;
      const viewOf = async ({ worktree, progress }: Measured): Promise<WorktreeView> => ({
        ...(await listingOf(worktree)),
        race: worktree.race ?? null,
        formerPaths: worktree.formerPaths,
        progress: progress ?? null,
        isInstalling: repository.worktrees.scripts.installer.isAtWorkIn(worktree),
        server: await servers.viewOf(worktree).catch(() => null),
      });
      const read = () => Promise.all(progress.latest.map(viewOf));
      const watch = (refresh: () => void) => [progress.on(refresh)];
      return followSnapshots({ read, watch }, (worktrees) => emit({ type: 'snapshot', worktrees }));
    },

    async 'worktree/removed'({ folder }, emit) {
      const { worktrees, progress } = await repositories.at(folder);
      const read = () => removedIn(worktrees.store);
      // `progress` watches the folder of the records, also for what other processes do.
      const watch = (refresh: () => void) => [progress.on(refresh)];
      return followSnapshots({ read, watch }, (removed) => emit({ type: 'snapshot', removed }));
    },

    async 'worktree/output'({ folder, name }, emit) {
      const { worktrees } = await repositories.at(folder);
      worktrees.resume(name).catch(() => undefined);
      const { installs = [] } = (await worktrees.store.records.find(name).catch(() => null)) ?? {};
      const saved = installs
        .flatMap(({ lack }) => (lack?.output ? `${lack.output}\n` : []))
        .join('');
      emit({ type: 'snapshot', text: worktrees.outputOf(name) || saved });
      return worktrees.printed.on(
        (printed) => printed.name === name && emit({ type: 'more', text: printed.text }),
      );
    },
  });

  return { commands, topics };
}

async function liveOrRemoved(store: Worktrees, name: string): Promise<Worktree> {
  if (name.includes('@')) return store.getRemoved(name);
  return store
    .get(name)
    .catch((error: unknown) => store.getRemoved(name).catch(() => Promise.reject(error as Error)));
}

async function removedIn(store: Worktrees): Promise<RemovedWorktree[]> {
  if ((await store.records.removed()).some(hasExpired)) await empty(store, hasExpired);
  return (await store.records.removed()).map(removalOf);
}

function removalOf(worktree: Worktree): RemovedWorktree {
  const { name, path, formerPaths, createdAt, removedAt = 0 } = worktree;
  const times = { createdAt, removedAt, keptUntil: keptUntil(worktree) };
  return { id: identityOf(worktree), name, path, formerPaths, ...times };
}

/** In bytes. Links are not followed, and what vanishes meanwhile counts as nothing. */
async function diskUse(folder: string): Promise<number> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const sizeOf = async ({ name }: { name: string }) =>
    (await lstat(join(folder, name)).catch(() => undefined))?.size ?? 0;
  const sizes = await Promise.all(entries.filter((entry) => entry.isFile()).map(sizeOf));
  for (const entry of entries)
    if (entry.isDirectory()) sizes.push(await diskUse(join(folder, entry.name)));
  return sizes.reduce((sum, size) => sum + size, 0);
}
