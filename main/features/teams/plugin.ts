import { textOf } from '../../core/messages';
import type { ProposedVerdict, Verdict } from '../../core/permissions';
import type { PluginApi } from '../../core/plugin';
import { msg } from '../../core/text/phrase';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { teamCommand } from './command';
import { coordinate } from './coordinator';
import { addTool, checkTool, createTool, FOUNDED_KEY, landTool, removeTool } from './lead-tools';
import { sendTool, statusTool, taskTool } from './shared-tools';
import { WANTED_KEY, type Teams } from './teams';

/** A false alarm costs one short tool. In any other words, `/team start` asks for one. */
const SPEAKS_OF_TEAM =
  /\b(team(s|mates?|_create)?|swarm|equipo|equipe|squadra)\b|équipe|团队|團隊|チーム|팀/i;

export function teamsPlugin(api: PluginApi, workspace: Workspace, teams: Teams): void {
  api.registerTool(createTool(teams));
  api.registerTool(addTool(teams));
  api.registerTool(taskTool(teams));
  api.registerTool(sendTool(teams));
  api.registerTool(statusTool(teams));
  api.registerTool(checkTool(teams));
  api.registerTool(landTool(teams));
  api.registerTool(removeTool(teams));
  api.registerCommand(teamCommand(teams, workspace));

  api.on('user_prompt', ({ content }, { session }) => {
    if (session.getState(FOUNDED_KEY)) session.setState(FOUNDED_KEY, 0);
    if (session.parent || session.getState(WANTED_KEY)) return;
    if (SPEAKS_OF_TEAM.test(textOf(content))) session.setState(WANTED_KEY, true);
  });

  api.on('permission', ({ name, verdict }, { session }) => {
    const own = teams.needs.sessions.of(session);
    const revised = whilePlanning(name, own) ?? withoutAsking(name, verdict, own);
    return revised && { verdict: revised };
  });
  coordinate(api, teams.needs.sessions);
}

/** Under a lead that asks about every read, a member does too, and still changes nothing. */
function whilePlanning(name: string, session: Session): ProposedVerdict | undefined {
  const { origin, journal, workspace } = session;
  const plans = origin?.profile.kind === 'member' && journal.projection.choices.mode === 'plan';
  const isLoosened = plans && session.handle.info().mode !== 'plan';
  if (!isLoosened || workspace.tools.get(name)?.kind === 'read') return undefined;
  return { decision: 'deny', reason: 'You only read until your plan is approved.' };
}

function withoutAsking(
  name: string,
  { decision, source }: Verdict,
  session: Session,
): ProposedVerdict | undefined {
  if (decision !== 'ask' || source !== 'mode') return undefined;
  const { mode } = session.handle.info();
  const { sandbox, configuration } = session.workspace;
  if (name === 'team_task' && mode !== 'ask')
    return { decision: 'allow', reason: msg`It changes only the team's task list.` };
  const isSandboxed = sandbox.active && configuration.settings.worktree?.sandbox !== false;
  if (name === 'team_check' && mode === 'edits' && isSandboxed)
    return { decision: 'allow', reason: msg`The check runs inside the sandbox.` };
  return undefined;
}
