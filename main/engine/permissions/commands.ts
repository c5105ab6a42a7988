import { tmpdir } from 'node:os';
import type { JsonObject } from '../../core/json';
import type { Command, PluginApi } from '../../core/plugin';
import { msg, PhrasedError, type Words } from '../../core/text/phrase';
import { PRESET_NAMES, type PresetName } from '../../platform/config/schema';
import { DEFAULT_THRESHOLDS } from '../../platform/permissions/judge';
import { activePresets } from '../../platform/permissions/presets';
import type { Workspace } from '../workspace/workspace';
import { judgeUsage, SECOND_OPINION_KEY, wantsSecondOpinion } from './judging';
import { acceptPlan } from './plan';
import { ruleCommand } from './rule-command';

const FILE_TOOL = /^(?:read|write|edit|grep|glob)$/;
const VARIABLE = /^\$(?:TMPDIR|\{TMPDIR\})(?=$|[\\/])/;

const PRESET_DESCRIPTIONS: Record<PresetName, Words> = {
  guard: msg`Denies sudo, wiping the root or a disk, and piping into a shell. Soft-denies force pushes and rm -rf in the home folder. Asks about ssh, scp, sftp and remote rsync.`,
  'read-only-shell': msg`Allows ls, cat, grep, rg, find, git status, diff, log and the like within the workspace, unless an option makes them write or run something.`,
  tests: msg`Allows the usual test runners and type checkers, such as npm test, pytest and go test.`,
};

/** Only conveniences. Rules and modes hold even if this plugin is disabled. */
export function permissionsPlugin(api: PluginApi, workspace: Workspace): void {
  for (const command of [ruleCommand, presetsCommand, guardCommand])
    api.registerCommand(command(workspace));
  api.registerCommand({
    name: 'plan',
    description: msg`Have the agent study and plan, changing nothing`,
    argumentHint: '[task]',
    async run(task, { session }) {
      await session.choose({ mode: 'plan' });
      if (task) return { prompt: task };
      session.notify(msg`Plan mode is on: the agent only reads and searches. Describe the task.`);
    },
  });
  api.registerCommand({
    name: 'do',
    description: msg`Carry out the plan`,
    argumentHint: '[remark]',
    run: async (remark, { session }) => ({
      prompt: await acceptPlan(workspace, session, { remark }),
    }),
  });
  api.on('tool_call', ({ name, args }) => withTemporaryFolder(name, args, workspace));
}

function presetsCommand(workspace: Workspace): Command {
  return {
    name: 'presets',
    description: msg`List the sets of ready-made rules`,
    async run() {
      const active = activePresets((await workspace.reloadConfiguration()).settings.permissions);
      const rows = PRESET_NAMES.map((name): Words[] => [
        name,
        active.includes(name) ? msg`on` : msg`off`,
        PRESET_DESCRIPTIONS[name],
      ]);
      const hint = msg`Turn them on in permissions.presets, and off in permissions.disabledPresets.`;
      rows.push(['', '', hint]);
      return { view: { type: 'table', title: msg`Presets`, rows } };
    },
  };
}

function guardCommand(workspace: Workspace): Command {
  return {
    name: 'guard',
    description: msg`Have a judge model check what auto mode would run`,
    argumentHint: '[on | off]',
    complete: () => ['status', 'on', 'off'].map((value) => ({ value })),
    async run(argument, { session }) {
      const choice = argument.toLowerCase() || 'status';
      if (choice === 'on' || choice === 'off')
        session.setState(SECOND_OPINION_KEY, choice === 'on');
      else if (choice !== 'status')
        throw new PhrasedError(msg`"${argument}" is not one of on, off.`);

      const { judgeModel, permissions } = (await workspace.reloadConfiguration()).settings;
      const { safe, risky, dangerous } = { ...DEFAULT_THRESHOLDS, ...permissions?.riskThresholds };
      const { input, cacheRead, cacheWrite, output } = judgeUsage(session);
      const rows = [
        [msg`State`, wantsSecondOpinion(workspace, session) ? msg`on` : msg`off`],
        [msg`Judge`, judgeModel ?? msg`the current model`],
        [msg`Risk`, msg`safe up to ${safe}, asks from ${risky}, denies from ${dangerous}`],
        [msg`Tokens`, msg`${input + cacheRead + cacheWrite} in, ${output} out`],
      ];
      return { view: { type: 'table', title: msg`Second opinion`, rows } };
    },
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
