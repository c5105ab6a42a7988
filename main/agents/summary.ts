// What another agent needs to go on with a session's work. It is made from the log, without a
// model: the reason for changing agents is often that the first one's has run out.
import { textOf, type Message } from '../core/messages';
import { isFolder } from '../engine/checkpoints/folders';
import type { Entry } from '../engine/log/entries';
import { checklistIn } from '../engine/session/checklist';
import type { Session } from '../engine/session/session';
import { taskOf } from '../engine/session/titles';

const LONGEST = { first: 4000, later: 800, reply: 3000 };
const MOST_LATER_MESSAGES = 8;
const MOST_FILES = 50;

export async function summaryOfWork(session: Session): Promise<string> {
  const { log, projection } = session.journal;
  const written = log.branch.filter(
    (entry) => entry.type === 'message' && entry.author !== undefined,
  );
  const [first = '', ...later] = (
    await log.whole([...written.slice(0, 1), ...written.slice(1).slice(-MOST_LATER_MESSAGES)])
  ).map((entry) => (entry.type === 'message' ? shownText(entry.message) : ''));
  const reply =
    projection.messages
      .filter(({ role }) => role === 'assistant')
      .map(shownText)
      .findLast(Boolean) ?? '';
  const files = changedIn(log.branch);
  const marks = { completed: '[x]', in_progress: '[ ] (begun)', pending: '[ ]' };
  const { lastEnd } = projection;
  const sections = {
    'The task': shortened(first, LONGEST.first),
    'Later messages': later
      .filter(Boolean)
      .map((text) => `- ${shortened(text, LONGEST.later)}`)
      .join('\n'),
    Checklist: checklistIn(projection)
      .map(({ status, content }) => `- ${marks[status]} ${content}`)
      .join('\n'),
    'Files changed so far': [
      ...files.slice(0, MOST_FILES).map((path) => `- ${path}`),
      ...(files.length > MOST_FILES ? [`- and ${files.length - MOST_FILES} more`] : []),
    ].join('\n'),
    'The last reply': shortened(reply, LONGEST.reply),
    'How it ended':
      lastEnd?.cause === 'done'
        ? ''
        : `The last turn was not finished. ${String(lastEnd?.error ?? '')}`.trim(),
  };
  return [
    // A new session takes its title from the first line.
    taskOf(session),
    'You are going on with work that was begun in this folder in another conversation. Look at the files before you change them.',
    ...Object.entries(sections).flatMap(([title, text]) => (text ? `## ${title}\n${text}` : [])),
  ].join('\n\n');
}

/** Those that differ from how the session found them, so not what has been undone. */
function changedIn(branch: readonly Entry[]): string[] {
  const versions = new Map<string, [first: string | undefined, last: string | undefined]>();
  const changes = branch.flatMap((entry) =>
    entry.type === 'checkpoint' || entry.type === 'restore' ? entry.changes : [],
  );
  for (const change of changes.filter(
    (each) => !each.staging && !each.repository && !isFolder(each),
  )) {
    const [first] = versions.get(change.path) ?? [change.before?.blob];
    versions.set(change.path, [first, change.after?.blob]);
  }
  return [...versions].flatMap(([path, [first, last]]) => (first === last ? [] : path));
}

function shownText({ content }: Message): string {
  return textOf(content.filter((block) => block.type === 'text' && !block.hidden)).trim();
}

function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}
