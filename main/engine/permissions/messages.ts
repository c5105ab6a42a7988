import type { Mode } from '../../core/permissions';
import { msg, type Words } from '../../core/text/phrase';
import type { PresetName } from '../../platform/config/schema';

export const messages = {
  permission: msg`List the rules, test a command, or change the mode`,
  presets: msg`List the sets of ready-made rules`,
  guard: msg`Have a judge model check what auto mode would run`,
  plan: msg`Have the agent study and plan, changing nothing`,
  do: msg`Carry out the plan`,
  modes: {
    plan: msg`Only reads and searches, then proposes a plan`,
    ask: msg`Asks before everything`,
    review: msg`Reads freely, asks before edits and commands`,
    edits: msg`Edits the workspace freely, asks before commands outside the sandbox`,
    agent: msg`A judge model allows edits and commands, or asks`,
    auto: msg`Runs everything that no rule stops`,
  } satisfies Record<Mode, Words>,
  subcommands: {
    rules: msg`List the rules and where they come from`,
    test: msg`Show what would happen to a command, without running it`,
    forget: msg`Remove a rule that "Always" added`,
  },
  presetDescriptions: {
    guard: msg`Denies sudo, wiping the root or a disk, and piping into a shell. Soft-denies force pushes and rm -rf in the home folder. Asks about ssh, scp, sftp and remote rsync.`,
    'read-only-shell': msg`Allows ls, cat, grep, rg, find, git status, diff, log and the like within the workspace, unless an option makes them write or run something.`,
    tests: msg`Allows the usual test runners and type checkers, such as npm test, pytest and go test.`,
  } satisfies Record<PresetName, Words>,
  presetsHint: msg`Turn them on in permissions.presets, and off in permissions.disabledPresets.`,
  titles: {
    rules: msg`Permissions`,
    test: msg`Test`,
    presets: msg`Presets`,
    guard: msg`Second opinion`,
  },
  labels: {
    mode: msg`mode`,
    state: msg`State`,
    judge: msg`Judge`,
    thresholds: msg`Risk`,
    tokens: msg`Tokens`,
  },
  on: msg`on`,
  off: msg`off`,
  currentModel: msg`the current model`,
  thresholds: (safe: number, risky: number, dangerous: number) =>
    msg`safe up to ${safe}, asks from ${risky}, denies from ${dangerous}`,
  tokens: (input: number, output: number) => msg`${input} in, ${output} out`,
  judgeDecides: msg`The judge would rate it first.`,
  wholeCommand: msg`the whole command`,
  notAMode: (given: string, modes: readonly string[]) =>
    msg`"${given}" is not one of ${modes.join(', ')}, nor rules, test or forget.`,
  notAdded: (rule: string) =>
    msg`"Always" has not added ${rule || msg`such a rule`}. /permission shows the file of every rule.`,
  onOrOff: (given: string) => msg`"${given}" is not one of on, off.`,
  planning: msg`Plan mode is on: the agent only reads and searches. Describe the task.`,
  noPlan: msg`There is no plan to carry out. Ask for one with /plan, and let the agent finish.`,
  emptyPlan: msg`The plan is empty. Write one, or cancel the edit.`,
  carryOut: msg`Carry out the plan.`,
  carryOutEdited: (plan: string) => `Carry out the plan, as I have edited it:\n\n${plan}`,
};
