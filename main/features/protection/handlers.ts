import { isDeepStrictEqual } from 'node:util';
import { CoppiceError } from '../../core/errors';
import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import { recordAnswer } from '../../platform/trust/record';
import { refreshWatchedSessions } from '../models/handlers';
import type { Protection, protectionCommands, protectionTopics } from './contract';

export const protectionHandlers: CommandHandlers<typeof protectionCommands> = {
  async 'protection/refresh'({ sessionId, sandbox }, { sessions, sandboxAvailability }) {
    const session = await sessions.get(sessionId);
    if (sandbox === 'retry') sandboxAvailability.forgetFailure();
    if (sandbox === 'setUp') await sandboxAvailability.setUp();
    // A run keeps the settings that it began with.
    if (!session.isRunning) await session.workspace.reloadConfiguration();
    await session.workspace.sandbox.settle();
    session.publish();
  },

  async 'trust/answer'({ sessionId, fingerprint, trust: trusts }, request) {
    const { workspace } = await request.sessions.get(sessionId);
    const { trust } = await workspace.reloadConfiguration();
    if (trust.fingerprint !== fingerprint) {
      throw new CoppiceError('usage', "The project's settings have just changed. Look again.");
    }
    if (trust.state === 'vouched') {
      const remedy = 'Take it out of "trustedProjects", or start without --trust-project.';
      throw new CoppiceError('usage', `This project is trusted whatever it holds. ${remedy}`);
    }
    await recordAnswer(request.home.trustFile(workspace.projectId), trust, trusts);
    const workspaces = [...request.sessions.loaded.values()].map((session) => session.workspace);
    const affected = new Set(
      workspaces.filter(({ projectId }) => projectId === workspace.projectId),
    );
    // A worktree whose settings cannot be read says so at its next run.
    await Promise.allSettled([...affected].map((each) => each.reloadConfiguration()));
    refreshWatchedSessions(request);
  },
};

export const protectionFeeds: TopicHandlers<typeof protectionTopics> = {
  async protection({ sessionId }, emit, { sessions, sandboxAvailability }) {
    const { workspace } = await sessions.get(sessionId);
    let told: Protection | undefined;
    const tell = () => {
      const { state, items, fingerprint } = workspace.configuration.trust;
      const now = { sandbox: workspace.sandbox.status, trust: { state, items, fingerprint } };
      if (!isDeepStrictEqual(now, told)) emit((told = now));
      void workspace.sandbox.settle();
    };
    tell();
    const stops = [workspace.reloaded.on(tell), sandboxAvailability.changed.on(tell)];
    return () => {
      for (const stop of stops) stop();
    };
  },
};
