import { remembered } from '../../core/remembered';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import type { Session } from '../../engine/session/session';
import type { Repositories } from '../worktrees';
import { subagentCommands } from './contract';
import { subagentsPlugin } from './plugin';
import { Subagents } from './subagents';

export { createWorktreeFor, pathsNote, removeIfUnchanged } from './isolation';
export type { Role } from './role-file';
export { findRole, modelFor, warnOfHooks } from './roles';

export function createSubagents(engine: EngineApi, repositories: Repositories): Feature {
  const { sessions } = engine;
  const subagentsOf = remembered(
    (session: Session) => new Subagents(session, { sessions, repositories }),
  );

  const commands = commandRoutes(subagentCommands, {
    async 'subagent/message'({ sessionId, number, text }, caller) {
      await subagentsOf(await sessions.get(sessionId)).message(number, text, caller.name);
    },

    'subagent/background': async ({ sessionId, number }, caller) =>
      subagentsOf(await sessions.get(sessionId)).toBackground(number, caller.name),

    'subagent/stop': async ({ sessionId, number }, caller) =>
      subagentsOf(await sessions.get(sessionId)).stopOne(number, caller.name),
  });

  return {
    name: 'subagents',
    commands,
    part: subagentsOf,
    plugin: (api, workspace) =>
      subagentsPlugin(api, workspace, (handle) => subagentsOf(sessions.of(handle))),
  };
}
