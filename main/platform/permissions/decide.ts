// The decision. It is pure: what it needs from the disk and the parser comes in the question.
import type { Verdict } from '../../core/permissions';
import { msg } from '../../core/text/phrase';
import type { Tool, ToolKind } from '../../core/tools';
import { fileFinding } from './file-findings';
import type { Target } from './places';
import { byModeForTool, byRule, inOrder, strictest, type Finding, type Policy } from './policy';
import { escapeWildcards, matchesWildcards, namesTool, rulesOf, type Rule } from './rules';
import { shellFindings, type ShellCall } from './shell-findings';

export interface Question {
  tool: string;
  kind: ToolKind;
  /** What the call is about, which patterns are held against if it names no file or command. */
  summary: string;
  /** Takes the summary's place for rules, and makes an exact one possible. */
  subject?: string;
  /** The tool whose rules bind this one too. */
  permissionsAs?: string;
  targets: Target[];
  shell?: ShellCall;
}

const MOST_OFFERED_RULES = 20;
const NOTHING: Finding = {
  decision: 'allow',
  reason: msg`It runs nothing.`,
  source: 'command',
  part: '',
};

/** Whether it runs a command line, and does nothing else. */
export function isShellTool(tool: Pick<Tool, 'name' | 'permissionsAs'>): boolean {
  return (tool.permissionsAs?.toLowerCase() ?? tool.name) === 'bash';
}

/** The strictest of the verdicts on the parts of the call. */
export function decide(question: Question, policy: Policy): Verdict {
  const [first = NOTHING, ...others] = findingsOn(question, policy);
  const { decision, reason, source, soft } = strictest(first, ...others);
  return { decision, reason, source, ...(soft && { soft }) };
}

export function findingsOn(question: Question, policy: Policy): Finding[] {
  const { tool, targets, shell, permissionsAs } = question;
  if (permissionsAs) {
    // A rule that names the tool can hold it back, but allows nothing that the other may not do.
    const restricting = rulesOn(question, policy).filter(({ list }) => list !== 'allow');
    return [
      ...findingsOn({ ...question, tool: permissionsAs, permissionsAs: undefined }, policy),
      ...restricting.map((rule) => byRule(rule, question.summary)),
    ];
  }
  const ofCommand = shell ? shellFindings(shell, policy) : [];
  if (shell && tool === 'bash') return ofCommand;
  const own =
    targets.length > 0
      ? targets.map((target) => fileFinding(question, target, policy))
      : [toolFinding(question, policy)];
  // A plugin's tool that runs commands is no way around the restrictions on them.
  return [
    ...own,
    ...ofCommand.filter((each) => each.source === 'rule' && each.decision !== 'allow'),
  ];
}

function toolFinding(question: Question, policy: Policy): Finding {
  const { tool, kind, subject } = question;
  return {
    ...inOrder(rulesOn(question, policy), byModeForTool(policy.mode, kind, tool)),
    exactRule: subject ? `${tool}(${escapeWildcards(subject)})` : undefined,
    widerRule: tool,
  };
}

function rulesOn({ tool, summary, subject = summary }: Question, { rules }: Policy): Rule[] {
  return rules.filter(
    (rule) => namesTool(rule, tool) && matchesWildcards(rule.pattern ?? '*', subject),
  );
}

/** The rules that "always" offers to add. */
export interface Offer {
  /** They allow the parts that were asked about and no others. Empty if no rule can say that. */
  exact: string[];
  /** They allow calls like it too. Empty if no allow rule would lift the question. */
  wider: string[];
}

export function offerFor(question: Question, policy: Policy): Offer {
  const asked = findingsOn(question, policy).filter(({ decision }) => decision !== 'allow');
  const offered = (which: 'exactRule' | 'widerRule') => {
    const rules = [...new Set(asked.map((finding) => finding[which] ?? ''))];
    const isShowable =
      rules.length <= MOST_OFFERED_RULES && !rules.some((rule) => /[\r\n]/.test(rule));
    return isShowable && !rules.includes('') && wouldAllow(rules, question, policy) ? rules : [];
  };
  return { exact: offered('exactRule'), wider: offered('widerRule') };
}

export function wouldAllow(allow: string[], question: Question, policy: Policy): boolean {
  const rules = [...policy.rules, ...rulesOf({ allow }, '')];
  return decide(question, { ...policy, rules }).decision === 'allow';
}
