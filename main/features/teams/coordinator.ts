// Coordinator mode: the agent may delegate, read, check and land, and nothing else.
import type { JsonObject } from '../../core/json';
import { noteMessage } from '../../core/messages';
import type { PluginApi } from '../../core/plugin';
import { CoppiceError, msg } from '../../core/text/phrase';
import type { Tool } from '../../core/tools';
import { saying } from '../../engine/api/feature';
import { factsOf } from '../../engine/permissions/call-facts';
import { inquire } from '../../engine/permissions/policy';
import type { Session, Sessions } from '../../engine/session/session';
import type { PresetName } from '../../platform/config/schema';
import { decide, isShellTool } from '../../platform/permissions/decide';
import { presetRules } from '../../platform/permissions/presets';
import { COORDINATING, NOT_COORDINATING } from './prompts';

const COORDINATOR_KEY = 'teams.coordinator';
const TOLD_KEY = 'teams.toldToCoordinate';
const CHECKING: PresetName[] = ['read-only-shell', 'tests'];
/** These tools are not of the kind `read`, yet change none of the project's files by themselves. */
const ALLOWED = /^(team_(create|add|task|check|land|remove)|web_(fetch|search)|job_kill)$/;
export const MEMBERS_DO_NOT_LEAD = msg`A member of a team cannot lead one.`;
const NOW_ON = msg`Coordinator mode is on. This agent delegates, reads, checks and lands, and edits nothing.`;
const REFUSAL =
  'Coordinator mode leaves you only delegation, reading, checks and landing. Give this to a ' +
  'member of a team, or to a subagent.';

/** A coordinator's children do the work, so they never are. */
export function isCoordinator({ origin, journal, workspace }: Session): boolean {
  const chosen = journal.projection.state.get(COORDINATOR_KEY);
  return !origin && (chosen ?? workspace.configuration.settings.teams?.coordinator) === true;
}

export function coordinate(api: PluginApi, sessions: Sessions): void {
  api.registerCommand({
    name: 'coordinator',
    description: msg`Leave this agent only delegation, reading, checks and landing`,
    argumentHint: '[on|off]',
    complete: () => [{ value: 'on' }, { value: 'off' }],
    run(argument, { session }) {
      const wish = argument.toLowerCase();
      if (!/^(on|off|)$/.test(wish))
        throw CoppiceError.usage`Use /coordinator, /coordinator on or /coordinator off.`;
      if (session.parent) throw new CoppiceError('usage', MEMBERS_DO_NOT_LEAD);
      const own = sessions.of(session);
      const isOn = wish === '' ? !isCoordinator(own) : wish === 'on';
      session.setState(COORDINATOR_KEY, isOn);
      own.publish();
      return saying(isOn ? NOW_ON : msg`Coordinator mode is off.`);
    },
  });

  // A note leaves the cached prefix alone. A fork of a coordinator hears that it is none.
  api.on('before_request', (_event, { session }) => {
    const own = sessions.of(session);
    const isOn = isCoordinator(own);
    const inherited = own.origin?.profile.isFork && session.parent?.getState(TOLD_KEY);
    if (isOn === ((session.getState(TOLD_KEY) ?? inherited) === true)) return;
    const message = noteMessage(isOn ? COORDINATING : NOT_COORDINATING);
    own.journal.append({ type: 'message', message });
    session.setState(TOLD_KEY, isOn);
    session.pin('coordinator', isOn ? COORDINATING : null);
  });

  // Here the arguments are final, and no rule, mode or later hook lifts a refusal.
  api.on('permission', async ({ name, args }, { session }) => {
    const own = sessions.of(session);
    if (!isCoordinator(own)) return undefined;
    const tool = own.workspace.tools.get(name);
    if (tool && (await isLeftTo(own, tool, args))) return undefined;
    return { verdict: { decision: 'deny', reason: REFUSAL } };
  });
}

async function isLeftTo({ workspace, handle }: Session, tool: Tool, args: JsonObject) {
  if (!isShellTool(tool)) return tool.kind === 'read' || ALLOWED.test(tool.name);
  const { check } = workspace.configuration.settings.worktree ?? {};
  if (check && String(args.command).trim() === check.trim()) return true;
  // Plan mode knows which commands only read, and the presets which ones check.
  const session = { ...handle, info: () => ({ ...handle.info(), mode: 'plan' as const }) };
  const asker = { workspace, session, readable: [] };
  const { question, policy } = await inquire(factsOf(tool, args), asker);
  // A coordinator's sandbox is not read-only.
  policy.sandbox.triesCommands = false;
  if (decide(question, policy).decision !== 'deny') return true;
  const checking = { ...policy, presets: CHECKING, rules: presetRules(CHECKING) };
  return decide(question, { ...checking, mode: 'review' }).decision === 'allow';
}
