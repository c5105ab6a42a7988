// /permission
import type { Command, CommandResult } from '../../core/commands';
import { modeNamed, MODES, type Mode, type Verdict } from '../../core/permissions';
import type { SessionHandle } from '../../core/session-handle';
import { msg, PhrasedError, sentences, type Words } from '../../core/text/phrase';
import { decide, findingsOn } from '../../platform/permissions/decide';
import { briefFor } from '../../platform/permissions/judge';
import { activePresets, describePreset } from '../../platform/permissions/presets';
import { RULE_LISTS } from '../../platform/permissions/rules';
import type { Workspace } from '../workspace/workspace';
import { typedCommand } from './call-facts';
import { wantsSecondOpinion } from './judging';
import { inquire, ownRules } from './policy';
import {
  projectSettingsFile,
  removeProjectRule,
  sessionRules,
  setSessionRules,
} from './saved-rules';

const SUBCOMMANDS = {
  rules: msg`List the rules and where they come from`,
  test: msg`Show what would happen to a command, without running it`,
  forget: msg`Remove a rule that "Always" added`,
};
export const MODE_DESCRIPTIONS: Record<Mode, Words> = {
  plan: msg`Only reads and searches, then proposes a plan`,
  ask: msg`Asks before everything`,
  review: msg`Reads freely, asks before edits and commands`,
  edits: msg`Edits the workspace freely, asks before commands outside the sandbox`,
  agent: msg`A judge model allows edits and commands, or asks`,
  auto: msg`Runs everything that no rule stops`,
};

export function ruleCommand(workspace: Workspace): Command {
  return {
    name: 'permission',
    description: msg`List the rules, test a command, or change the mode`,
    argumentHint: '[mode | test COMMAND | forget RULE]',
    complete(typed, { session }) {
      if (/^test\b/.test(typed)) return [];
      if (/^forget\b/.test(typed)) {
        const added = [...sessionRules(session), ...projectRules(workspace)];
        return added.map((rule) => ({ value: `forget ${rule}` }));
      }
      const described = Object.entries({ ...SUBCOMMANDS, ...MODE_DESCRIPTIONS });
      return described.map(([value, description]) => ({ value, description }));
    },
    async run(argument, { session }) {
      const [, word = '', rest = ''] = /^(\S*)\s*([^]*)$/.exec(argument) ?? [];
      await workspace.reloadConfiguration();
      if (word === 'test') return test(rest, workspace, session);
      if (word === 'forget') await forget(rest, workspace, session);
      if (['', 'rules', 'forget'].includes(word)) return list(workspace, session);
      const mode = modeNamed(argument);
      if (!mode)
        throw new PhrasedError(
          msg`"${argument}" is not one of ${MODES.join(', ')}, nor rules, test or forget.`,
        );
      await session.choose({ mode });
    },
  };
}

function list(workspace: Workspace, session: SessionHandle): CommandResult {
  const presets = activePresets(workspace.configuration.settings.permissions);
  const readings = [...ownRules(workspace, session), ...presets.flatMap(describePreset)];
  const rules = [
    ...new Map(readings.map((it) => [[it.list, it.text, it.source].join(), it])).values(),
  ];
  const { mode } = session.info();
  const rows = RULE_LISTS.flatMap((name) => rules.filter(({ list }) => list === name)).map(
    ({ list, text, source }): Words[] => [list, text, source],
  );
  rows.push([msg`mode`, mode, MODE_DESCRIPTIONS[mode]]);
  return { view: { type: 'table', title: msg`Permissions`, rows } };
}

async function test(command: string, workspace: Workspace, session: SessionHandle) {
  if (!command) return { action: { type: 'compose' as const, text: '/permission test ' } };
  const asker = { workspace, session, readable: [] };
  const { question, policy } = await inquire(typedCommand({ command }), asker);
  const verdict = decide(question, policy);
  const isJudged = briefFor(verdict, policy.mode, 'exec', wantsSecondOpinion(workspace, session));
  const row = (part: Words, { decision, soft, reason }: Verdict, more?: Words | false) => [
    soft ? 'softDeny' : decision,
    part,
    sentences(reason, more),
  ];
  const parts = findingsOn(question, policy).map((finding) => row(finding.part, finding));
  const remark = isJudged && msg`The judge would rate it first.`;
  const whole = row(msg`the whole command`, verdict, remark);
  const rows = [whole, ...(parts.length > 1 ? parts : [])];
  return { view: { type: 'table' as const, title: msg`Test`, rows } };
}

async function forget(rule: string, workspace: Workspace, session: SessionHandle): Promise<void> {
  const ofSession = sessionRules(session);
  const inProject = projectRules(workspace).includes(rule);
  if (!ofSession.includes(rule) && !inProject)
    throw new PhrasedError(
      msg`"Always" has not added ${rule || msg`such a rule`}. /permission shows the file of every rule.`,
    );
  const others = ofSession.filter((each) => each !== rule);
  setSessionRules(session, others);
  if (inProject) await removeProjectRule(workspace, rule);
}

function projectRules(workspace: Workspace): string[] {
  const own = projectSettingsFile(workspace);
  const layer = workspace.configuration.layers.find(({ file }) => file === own);
  return layer?.settings.permissions?.allow ?? [];
}
