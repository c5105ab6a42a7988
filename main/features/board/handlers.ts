import { Coalescer } from '../../core/timing';
import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import { DEFAULTS } from '../../platform/config/schema';
import { Checks, CheckStopped } from '../checks/checks';
import type { Measured } from '../worktrees/progress';
import type { boardCommands, boardTopics } from './contract';
import { figuresOf } from './figures';

const SETTLE_MS = 20;

export const boardHandlers: CommandHandlers<typeof boardCommands> = {
  'session/figures': async ({ sessionId }, { sessions }) =>
    figuresOf(await sessions.get(sessionId)),

  async 'session/defaults'(params, { projects, sessions }) {
    const { id, folder } = await projects.identify(params.folder);
    const { settings } = await (await sessions.workspace(id, folder)).reloadConfiguration();
    const { model, thinking, permissions } = settings;
    return { model, thinking, mode: permissions?.mode ?? DEFAULTS.mode };
  },

  async 'check/run'({ folder, name }, { repositories }) {
    const checks = (await repositories.at(folder)).repository.part(Checks);
    return checks.run(name).catch((error: unknown) => {
      if (error instanceof CheckStopped) return null;
      throw error;
    });
  },

  'check/cancel': async ({ folder, name }, { repositories }) =>
    (await repositories.at(folder)).repository.part(Checks).cancel(name),
};

export const boardFeeds: TopicHandlers<typeof boardTopics> = {
  async checks({ folder }, emit, { repositories }) {
    const located = await repositories.at(folder).catch(() => undefined);
    if (!located) {
      emit({ type: 'snapshot', checks: [] });
      return () => undefined;
    }
    const { repository, worktrees, progress } = located;
    const checks = repository.part(Checks);
    let measured: Measured[] = [];
    let isOpen = true;
    const show = async () => {
      const commands = new Map<string, string | undefined>();
      const shown = measured;
      for (const subfolder of new Set(shown.map(({ worktree }) => worktree.subfolder)))
        commands.set(subfolder, (await worktrees.settings(subfolder)).check);
      const views = await Promise.all(
        shown.map((each) => checks.viewOf(each, commands.get(each.worktree.subfolder))),
      );
      if (isOpen) emit({ type: 'snapshot', checks: views });
    };
    // Settings that cannot be read are reported by the sessions, and by running the check.
    const shower = new Coalescer(SETTLE_MS, () => show().catch(() => undefined));
    const stops = [
      checks.changed.on(() => shower.request()),
      progress.on((latest) => {
        measured = latest;
        shower.request();
      }),
    ];
    return () => {
      isOpen = false;
      shower.cancel();
      for (const stop of stops) stop();
    };
  },

  async 'check/output'({ folder, name }, emit, { repositories }) {
    const { repository, worktrees } = await repositories.at(folder);
    const checks = repository.part(Checks);
    emit({ type: 'snapshot', text: await checks.outputOf(await worktrees.store.get(name)) });
    return checks.printed.on((printed) => {
      if (printed.name === name) emit({ type: printed.type, text: printed.text });
    });
  },
};
