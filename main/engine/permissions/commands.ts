import { tmpdir } from 'node:os';
import type { JsonObject } from '../../core/json';
import type { Command, PluginApi } from '../../core/plugin';
import { PhrasedError, type Words } from '../../core/text/phrase';
import { PRESET_NAMES } from '../../platform/config/schema';
import { DEFAULT_THRESHOLDS } from '../../platform/permissions/judge';
import { activePresets } from '../../platform/permissions/presets';
import type { Workspace } from '../workspace/workspace';
import { judgeUsage, SECOND_OPINION_KEY, wantsSecondOpinion } from './judging';
import { messages } from './messages';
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
    description: messages.presets,
    async run() {
      const active = activePresets((await workspace.reloadConfiguration()).settings.permissions);
      const rows = PRESET_NAMES.map((name): Words[] => [
        name,
        active.includes(name) ? messages.on : messages.off,
        messages.presetDescriptions[name],
      ]);
      rows.push(['', '', messages.presetsHint]);
      return { view: { type: 'table', title: messages.titles.presets, rows } };
    },
  };
}

function guardCommand(workspace: Workspace): Command {
  return {
    name: 'guard',
    description: messages.guard,
    argumentHint: '[on | off]',
    complete: () => ['status', 'on', 'off'].map((value) => ({ value })),
    async run(argument, { session }) {
      const choice = argument.toLowerCase() || 'status';
      if (choice === 'on' || choice === 'off')
        session.setState(SECOND_OPINION_KEY, choice === 'on');
      else if (choice !== 'status') throw new PhrasedError(messages.onOrOff(argument));

      const { judgeModel, permissions } = (await workspace.reloadConfiguration()).settings;
      const { safe, risky, dangerous } = { ...DEFAULT_THRESHOLDS, ...permissions?.riskThresholds };
      const { input, cacheRead, cacheWrite, output } = judgeUsage(session);
      const { labels } = messages;
      const rows = [
        [labels.state, wantsSecondOpinion(workspace, session) ? messages.on : messages.off],
        [labels.judge, judgeModel ?? messages.currentModel],
        [labels.thresholds, messages.thresholds(safe, risky, dangerous)],
        [labels.tokens, messages.tokens(input + cacheRead + cacheWrite, output)],
      ];
      return { view: { type: 'table', title: messages.titles.guard, rows } };
    },
  };
}

function planCommand(): Command {
  return {
    name: 'plan',
    description: messages.plan,
    argumentHint: '[task]',
    async run(task, { session }) {
      await session.choose({ mode: 'plan' });
      if (task) return { prompt: task };
      session.notify(messages.planning);
    },
  };
}

function doCommand(workspace: Workspace): Command {
  return {
    name: 'do',
    description: messages.do,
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
