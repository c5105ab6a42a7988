// Commit messages that need no model, and what an agent is told about a landing.
import type { Landing } from './journal';

const LONGEST_SUBJECT = 72;
const MOST_NAMED = 3;
const LONGEST_OUTPUT = 6000;

/** The task that the agent was given, or else the files. */
export function plainMessage(task: string | undefined, files: string[]): string {
  const more = files.length > MOST_NAMED ? ` and ${files.length - MOST_NAMED} more` : '';
  const named = files.slice(0, MOST_NAMED).map((path) => path.split('/').at(-1));
  const subject = task?.trim() || `Update ${named.join(', ')}${more}`;
  const characters = [...subject.replace(/\s+/g, ' ')];
  if (characters.length <= LONGEST_SUBJECT) return characters.join('');
  return `${characters.slice(0, LONGEST_SUBJECT - 1).join('')}…`;
}

/** One message for several, given oldest first. */
export function combinedMessage(messages: string[], summary: string): string {
  if (messages.length <= 1) return messages[0]?.trim() || summary;
  const subjects = messages.map((message) => `* ${message.trim().split('\n')[0]}`);
  return `${summary}\n\n${subjects.join('\n')}`;
}

/** How bringing the base into a worktree went. */
export interface Merge {
  changed: boolean;
  /** Those in the worktree now. */
  conflicts: string[];
  /** What stopped it, other than a conflict. */
  obstacle?: Pick<Landing, 'problem' | 'files' | 'output'>;
}

export function handBackMessage(landing: Landing, { changed, conflicts, obstacle }: Merge): string {
  const { base, state, pullRequest } = landing;
  const parts = [];
  if (pullRequest) {
    parts.push(`CI fails on ${pullRequest.url}: ${pullRequest.failing.join(', ')}. Fix the cause.`);
  } else if (state !== 'conflict') {
    parts.push(`Your work could not land on ${base}. ${causeOf(landing)}`);
  } else if (obstacle) parts.push(`Your work conflicts with ${base}.`);
  if (obstacle) {
    parts.push(`Merging ${base} into your worktree could not be finished. ${causeOf(obstacle)}`);
  } else if (conflicts.length > 0) {
    const where = changed
      ? `Your work conflicts with ${base}, which has been merged into your worktree.`
      : `Your work cannot land on ${base} while it holds conflicts.`;
    parts.push(
      `${where} Resolve the conflicts in:\n${bulleted(conflicts)}`,
      'Keep what both sides meant, and remove every conflict marker. Settle a file that has no ' +
        'markers (binary, or deleted on one side) with `git add` or `git rm`. Do not abort the ' +
        'merge. You need not commit.',
    );
  } else if (changed || state === 'conflict') {
    parts.push(`${base} has been merged into your worktree. See that the result works.`);
  }
  return parts.join('\n\n');
}

function causeOf({ problem, files = [], output }: NonNullable<Merge['obstacle']>): string {
  const end = String(output ?? '')
    .slice(-LONGEST_OUTPUT)
    .toWellFormed();
  const cause =
    files.length > 0 ? `${String(problem)}\n${bulleted(files)}\n` : `${String(problem)} `;
  return `${cause}Fix the cause.${end && `\n\n<output>\n${end}\n</output>`}`;
}

const bulleted = (paths: string[]) => paths.map((path) => `- ${path}`).join('\n');
