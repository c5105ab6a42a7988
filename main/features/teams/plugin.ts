import { textOf } from '../../core/messages';
import type { ProposedVerdict, Verdict } from '../../core/permissions';
import type { Plugin } from '../../core/plugin';
import type { AgentSession } from '../../engine/session/agent-session';
import { sessionBehind } from '../../engine/session/handles';
import type { Workspace } from '../../engine/workspace/workspace';
import { teamCommand } from './command';
import { coordinate } from './coordinator';
import { addTool, checkTool, createTool, FOUNDED_KEY, landTool, removeTool } from './lead-tools';
import { WANTED_KEY } from './seats';
import { sendTool, statusTool, taskTool } from './shared-tools';

/** A false alarm costs one short tool. In any other words, `/team start` asks for one. */
const SPEAKS_OF_TEAM =
  /\b(team(s|mates?|_create)?|swarm|equipo|equipe|squadra)\b|équipe|团队|團隊|チーム|팀/i;

export function teamsPlugin(workspace: Workspace): Plugin {
  return (api) => {
    api.registerTool(createTool);
    api.registerTool(addTool);
    api.registerTool(taskTool);
    api.registerTool(sendTool);
    api.registerTool(statusTool);
    api.registerTool(checkTool);
    api.registerTool(landTool);
    api.registerTool(removeTool);
    api.registerCommand(teamCommand(workspace));

    api.on('user_prompt', ({ content }, { session }) => {
      if (session.getState(FOUNDED_KEY)) session.setState(FOUNDED_KEY, 0);
      if (session.parent || session.getState(WANTED_KEY)) return;
      if (SPEAKS_OF_TEAM.test(textOf(content))) session.setState(WANTED_KEY, true);
    });

    api.on('permission', ({ name, verdict }, { session }) => {
      const own = sessionBehind(session);
      const revised = whilePlanning(name, own) ?? withoutAsking(name, verdict, own);
      return revised && { verdict: revised };
    });
    coordinate(api);
  };
}

/** Under a lead that asks about every read, a member does too, and still changes nothing. */
function whilePlanning(name: string, session: AgentSession): ProposedVerdict | undefined {
  const { origin, journal, workspace } = session;
  const plans = origin?.profile.kind === 'member' && journal.projection.choices.mode === 'plan';
  const isLoosened = plans && session.info().mode !== 'plan';
  if (!isLoosened || workspace.tools.get(name)?.kind === 'read') return undefined;
  return { decision: 'deny', reason: 'You only read until your plan is approved.' };
}

function withoutAsking(
  name: string,
  { decision, source }: Verdict,
  session: AgentSession,
): ProposedVerdict | undefined {
  if (decision !== 'ask' || source !== 'mode') return undefined;
  const { mode } = session.info();
  const { sandbox, configuration } = session.workspace;
  if (name === taskTool.name && mode !== 'ask')
    return { decision: 'allow', reason: "It changes only the team's task list." };
  const isSandboxed = sandbox.active && configuration.settings.worktree?.sandbox !== false;
  if (name === checkTool.name && mode === 'edits' && isSandboxed)
    return { decision: 'allow', reason: 'The check runs inside the sandbox.' };
  return undefined;
}
