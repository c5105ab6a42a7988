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

/** `conflicts` are those in the worktree now, and `isMerged` says if it has the base's files. */
export function handBackMessage(landing: Landing, conflicts: string[], isMerged: boolean): string {
  const { base, state, problem, output, pullRequest } = landing;
  const parts = [];
  if (pullRequest) {
    parts.push(`CI fails on ${pullRequest.url}: ${pullRequest.failing.join(', ')}. Fix the cause.`);
  } else if (state !== 'conflict') {
    parts.push(`Your work could not land on ${base}. ${String(problem)} Fix the cause.`);
    if (output)
      parts.push(`<output>\n${String(output).slice(-LONGEST_OUTPUT).toWellFormed()}\n</output>`);
  }
  if (conflicts.length > 0) {
    parts.push(
      `Your work conflicts with ${base}, which has been merged into your worktree. Resolve the ` +
        `conflicts in:\n${conflicts.map((path) => `- ${path}`).join('\n')}`,
      'Keep what both sides meant, and remove every conflict marker. Settle a file that has no ' +
        'markers (binary, or deleted on one side) with `git add` or `git rm`. Do not abort the ' +
        'merge. You need not commit.',
    );
  } else if (isMerged) {
    parts.push(`${base} has been merged into your worktree. See that the result works.`);
  }
  return parts.join('\n\n');
}
