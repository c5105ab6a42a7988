import { isDeepStrictEqual } from 'node:util';
import { CoppiceError, msg } from '../../core/text/phrase';
import { refreshWatchedSessions, type EngineApi, type Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { remembered } from '../../platform/trust/changes';
import { recordAnswer } from '../../platform/trust/record';
import { protectionCommands, protectionTopics, type Protection } from './contract';

export function createProtection(engine: EngineApi): Feature {
  const { home, sandboxAvailability, sessions } = engine;

  const commands = commandRoutes(protectionCommands, {
    async 'protection/refresh'({ sessionId, sandbox }) {
      const session = await sessions.get(sessionId);
      if (sandbox === 'retry') sandboxAvailability.forgetFailure();
      if (sandbox === 'setUp') await sandboxAvailability.setUp();
      // A run keeps the settings that it began with.
      if (!session.isRunning) await session.workspace.reloadConfiguration();
      // A key or a server that was missing may have come since.
      if (session.modelChoice.problem) void session.refreshModel();
      await session.workspace.sandbox.settle();
      session.publish();
    },

    async 'trust/answer'({ sessionId, fingerprint, trust: trusts }) {
      const { workspace } = await sessions.get(sessionId);
      const { trust } = await workspace.reloadConfiguration();
      if (trust.fingerprint !== fingerprint)
        throw CoppiceError.usage`The project's settings have just changed. Look again.`;
      if (trust.state === 'vouched') {
        const remedy = msg`Take it out of "trustedProjects", or start without --trust-project.`;
        throw CoppiceError.usage`This project is trusted whatever it holds. ${remedy}`;
      }
      const file = home.trustFile(workspace.projectId);
      await recordAnswer(file, fingerprint, trust.found.map(remembered), trusts);
      const workspaces = [...sessions.loaded.values()].map((session) => session.workspace);
      const affected = new Set(
        workspaces.filter(({ projectId }) => projectId === workspace.projectId),
      );
      // A worktree whose settings cannot be read says so at its next run.
      await Promise.allSettled([...affected].map((each) => each.reloadConfiguration()));
      refreshWatchedSessions(engine);
    },
  });

  const topics = topicRoutes(protectionTopics, {
    async protection({ sessionId }, emit) {
      const { workspace } = await sessions.get(sessionId);
      let told: Protection | undefined;
      const tell = () => {
        const { state, items, fingerprint, hasChanged, removed } = workspace.configuration.trust;
        const trust = { state, items, fingerprint, hasChanged, removed };
        const now = { sandbox: workspace.sandbox.status, trust };
        if (!isDeepStrictEqual(now, told)) emit((told = now));
        void workspace.sandbox.settle();
      };
      tell();
      const stops = [workspace.reloaded.on(tell), sandboxAvailability.changed.on(tell)];
      return () => {
        for (const stop of stops) stop();
      };
    },
  });

  return { name: 'protection', commands, topics };
}
