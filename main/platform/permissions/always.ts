// The rules that "always" offers to add.
import { decide, findingsOn, type Question } from './decide';
import type { Policy } from './policy';
import { rulesOf } from './rules';

export interface Offer {
  /** They allow the parts that were asked about and no others. Empty if no rule can say that. */
  exact: string[];
  /** They allow calls like it too. Empty if no allow rule would lift the question. */
  wider: string[];
}

const MOST_OFFERED_RULES = 20;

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
