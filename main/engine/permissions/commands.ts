import { tmpdir } from 'node:os';
import type { JsonObject } from '../../core/json';
import type { Command, PluginApi } from '../../core/plugin';
import { PRESET_NAMES } from '../../platform/config/sections/permissions';
import { DEFAULT_THRESHOLDS } from '../../platform/permissions/judge';
import { activePresets } from '../../platform/permissions/presets';
import type { Workspace } from '../workspace/workspace';
import { judgeUsage, SECOND_OPINION_KEY, wantsSecondOpinion } from './judging';
import { strings } from './messages';
import { acceptPlan } from './plan';
import { ruleCommand } from './rule-command';

const FILE_TOOL = /^(?:read|write|edit|grep|glob)$/;
const VARIABLE = /^\$(?:TMPDIR|\{TMPDIR\})(?=$|[\\/])/;

/** Only conveniences. Rules and modes hold even if this plugin is disabled. */
export function permissionsPlugin(api: PluginApi, workspace: Workspace): void {
  const commands = [ruleCommand, presetsCommand, guardCommand, planCommand, doCommand];
  for (const command of commands) api.registerCommand(command(workspace));
  api.on('tool_call', ({ name, args }) => withTemporaryFolder(name, args, workspace));
}

function presetsCommand(workspace: Workspace): Command {
  return {
    name: 'presets',
    description: strings.presets,
    async run() {
      const active = activePresets((await workspace.reloadConfiguration()).settings.permissions);
      const rows = PRESET_NAMES.map((name) => [
        name,
        active.includes(name) ? strings.on : strings.off,
        strings.presetDescriptions[name],
      ]);
      rows.push(['', '', strings.presetsHint]);
      return { view: { type: 'table', title: strings.titles.presets, rows } };
    },
  };
}

function guardCommand(workspace: Workspace): Command {
  return {
    name: 'guard',
    description: strings.guard,
    argumentHint: '[on | off]',
    complete: () => ['status', 'on', 'off'].map((value) => ({ value })),
    async run(argument, { session }) {
      const choice = argument.toLowerCase() || 'status';
      if (choice === 'on' || choice === 'off')
        session.setState(SECOND_OPINION_KEY, choice === 'on');
      else if (choice !== 'status') throw new Error(strings.onOrOff(argument));

      const { judgeModel, permissions } = (await workspace.reloadConfiguration()).settings;
      const { safe, risky, dangerous } = { ...DEFAULT_THRESHOLDS, ...permissions?.riskThresholds };
      const { input, cacheRead, cacheWrite, output } = judgeUsage(session);
      const { labels } = strings;
      const rows = [
        [labels.state, wantsSecondOpinion(workspace, session) ? strings.on : strings.off],
        [labels.judge, judgeModel ?? strings.currentModel],
        [labels.thresholds, strings.thresholds(safe, risky, dangerous)],
        [labels.tokens, strings.tokens(input + cacheRead + cacheWrite, output)],
      ];
      return { view: { type: 'table', title: strings.titles.guard, rows } };
    },
  };
}

function planCommand(): Command {
  return {
    name: 'plan',
    description: strings.plan,
    argumentHint: '[task]',
    async run(task, { session }) {
      await session.choose({ mode: 'plan' });
      if (task) return { prompt: task };
      session.notify(strings.planning);
    },
  };
}

function doCommand(workspace: Workspace): Command {
  return {
    name: 'do',
    description: strings.do,
    argumentHint: '[remark]',
    run: async (remark, { session }) => ({
      prompt: await acceptPlan(workspace, session, { remark }),
    }),
  };
}

/** To a file tool, `$TMPDIR/name` is the file that it is to a command. */
async function withTemporaryFolder(tool: string, args: JsonObject, workspace: Workspace) {
  const { path } = args;
  if (!FILE_TOOL.test(tool) || typeof path !== 'string' || !VARIABLE.test(path)) return {};
  const folder =
    (await workspace.sandbox.temporaryFolder()) ?? (workspace.environment.TMPDIR || tmpdir());
  return { args: { ...args, path: path.replace(VARIABLE, () => folder) } };
}
