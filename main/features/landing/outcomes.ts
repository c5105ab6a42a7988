// What has happened to a worktree's work, in the words of its conversation.
import { msg, sentences, type Words } from '../../core/text/phrase';
import { listed } from '../../engine/session/checkpointing/shortfalls';
import type { Landing } from './journal';
import type { BaseUpdate } from './updates';

export interface Outcome extends Pick<Landing, 'createdAt' | 'at'> {
  /** No other outcome has it. */
  id: string;
  level: 'info' | 'warning';
  text: Words;
  /** What only the model needs to hear. */
  advice?: string;
}

const LONGEST_PROBLEM = 600;

/** `undefined` while it is under way, and once it has been put away or handed back. */
export function outcomeOfLanding(landing: Landing): Outcome | undefined {
  const { id, createdAt, at, state, action, base, check, pushedTo, pullRequest } = landing;
  const commit = landing.commit?.slice(0, 7);
  const [checked, problem] = [
    check && msg`It passed the check (${check}).`,
    shortened(landing.problem),
  ];
  const told = (...parts: (Words | undefined)[]): Outcome => ({
    id,
    createdAt,
    at,
    level: 'info',
    text: sentences(...parts),
  });
  switch (state) {
    case 'landed':
      return told(msg`The work has landed on ${base} as ${commit}.`, checked, problem);
    case 'reverted': {
      const outcome = told(msg`The landing has been reverted on ${base} by ${commit}.`, problem);
      return { ...outcome, advice: 'Your worktree still holds that work.' };
    }
    case 'pushed': {
      const { url, state: fate = 'open' } = pullRequest ?? {};
      if (fate === 'open') {
        const pushed = msg`The work has been pushed to ${pushedTo?.remote}/${pushedTo?.branch}.`;
        return told(pushed, checked, url, problem);
      }
      const ended = fate === 'merged' ? msg`${url} has been merged.` : msg`${url} has been closed.`;
      return { ...told(ended), id: `${id} ${fate}` };
    }
    case 'empty':
      return action === 'revert' ? undefined : told(msg`${base} has all of this work already.`);
    case 'queued':
    case 'running':
    case 'cancelled':
    case 'handed_back':
      return undefined;
    default:
      return {
        ...told(failureOf(landing), reasonOf(landing)),
        level: 'warning',
        advice: 'Act on this only if you are asked to.',
      };
  }
}

export function outcomeOfUpdate({ id, createdAt, at, base, files }: BaseUpdate): Outcome {
  const conflicts = files.length > 0 && msg`Conflicts are left in ${listed(files)}.`;
  const text = sentences(msg`${base} has been merged into the worktree.`, conflicts);
  const level = conflicts ? 'warning' : 'info';
  return { id, createdAt, at, level, text, advice: 'Read a file again before you edit it.' };
}

function failureOf({ action, base }: Landing): Words {
  if (action === 'land') return msg`The work did not land on ${base}.`;
  if (action === 'revert') return msg`The landing on ${base} was not reverted.`;
  if (action === 'update') return msg`The worktree was not updated from ${base}.`;
  return msg`The work was not pushed.`;
}

function reasonOf({ state, problem, files = [] }: Landing): Words {
  if (state === 'interrupted') return msg`Coppice was closed in the middle of it.`;
  if (state === 'conflict') return msg`There are conflicts in ${listed(files)}.`;
  return sentences(shortened(problem), files.length > 0 && listed(files));
}

function shortened(problem: Words | undefined): Words | undefined {
  const english = String(problem);
  return english.length > LONGEST_PROBLEM
    ? `${english.slice(0, LONGEST_PROBLEM).toWellFormed()}…`
    : problem;
}
