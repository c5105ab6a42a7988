import type { Mode } from '../../core/permissions';
import type { PresetName } from '../../platform/config/sections/permissions';

export const strings = {
  permission: 'List the rules, test a command, or change the mode',
  presets: 'List the sets of ready-made rules',
  guard: 'Have a judge model check what auto mode would run',
  plan: 'Have the agent study and plan, changing nothing',
  do: 'Carry out the plan',
  modes: {
    plan: 'Only reads and searches, then proposes a plan',
    ask: 'Asks before everything',
    review: 'Reads freely, asks before edits and commands',
    edits: 'Edits the workspace freely, asks before commands outside the sandbox',
    agent: 'A judge model allows edits and commands, or asks',
    auto: 'Runs everything that no rule stops',
  } satisfies Record<Mode, string>,
  subcommands: {
    rules: 'List the rules and where they come from',
    test: 'Show what would happen to a command, without running it',
    forget: 'Remove a rule that "Always" added',
  },
  presetDescriptions: {
    guard:
      'Denies sudo, wiping the root or a disk, and piping into a shell. Soft-denies force pushes ' +
      'and rm -rf in the home folder. Asks about ssh, scp, sftp and remote rsync.',
    'read-only-shell':
      'Allows ls, cat, grep, rg, find, git status, diff, log and the like within the workspace, ' +
      'unless an option makes them write or run something.',
    tests: 'Allows the usual test runners and type checkers, such as npm test, pytest and go test.',
  } satisfies Record<PresetName, string>,
  presetsHint: 'Turn them on in permissions.presets, and off in permissions.disabledPresets.',
  titles: { rules: 'Permissions', test: 'Test', presets: 'Presets', guard: 'Second opinion' },
  labels: { mode: 'mode', state: 'State', judge: 'Judge', thresholds: 'Risk', tokens: 'Tokens' },
  on: 'on',
  off: 'off',
  currentModel: 'the current model',
  thresholds: (safe: number, risky: number, dangerous: number) =>
    `safe up to ${safe}, asks from ${risky}, denies from ${dangerous}`,
  tokens: (input: number, output: number) => `${input} in, ${output} out`,
  judgeDecides: 'The judge would rate it first.',
  wholeCommand: 'the whole command',
  notAMode: (given: string, modes: readonly string[]) =>
    `"${given}" is not one of ${modes.join(', ')}, nor rules, test or forget.`,
  notAdded: (rule: string) =>
    `"Always" has not added ${rule || 'such a rule'}. /permission shows the file of every rule.`,
  onOrOff: (given: string) => `"${given}" is not one of on, off.`,
  planning: 'Plan mode is on: the agent only reads and searches. Describe the task.',
  noPlan: 'There is no plan to carry out. Ask for one with /plan, and let the agent finish.',
  emptyPlan: 'The plan is empty. Write one, or cancel the edit.',
  carryOut: 'Carry out the plan.',
  carryOutEdited: (plan: string) => `Carry out the plan, as I have edited it:\n\n${plan}`,
};
