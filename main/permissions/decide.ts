// The decision. It is pure: what it needs from the disk and the parser comes in the question.
import type { Verdict } from '../core/permissions';
import type { ToolKind } from '../core/tools';
import { fileFinding } from './file-findings';
import type { Target } from './places';
import { byMode, inOrder, strictest, type Finding, type Policy } from './policy';
import { matchesWildcards, namesTool } from './rules';
import { shellFindings, type ShellCall } from './shell-findings';

export interface Question {
  tool: string;
  kind: ToolKind;
  /** What the call is about, which patterns are held against if it names no file or command. */
  summary: string;
  targets: Target[];
  shell?: ShellCall;
}

const NOTHING: Finding = {
  decision: 'allow',
  reason: 'It runs nothing.',
  source: 'command',
  part: '',
};

/** The strictest of the verdicts on the parts of the call. */
export function decide(question: Question, policy: Policy): Verdict {
  const [first = NOTHING, ...others] = findingsOn(question, policy);
  const { decision, reason, source, soft } = strictest(first, ...others);
  return { decision, reason, source, ...(soft && { soft }) };
}

export function findingsOn(question: Question, policy: Policy): Finding[] {
  const { tool, targets, shell } = question;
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

function toolFinding({ tool, kind, summary }: Question, { mode, rules }: Policy): Finding {
  const matches = rules.filter(
    (rule) => namesTool(rule, tool) && matchesWildcards(rule.pattern ?? '*', summary),
  );
  return { ...inOrder(matches, byMode(mode, kind, tool)), widerRule: tool };
}
