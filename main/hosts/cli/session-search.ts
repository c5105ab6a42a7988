import { resolve } from 'node:path';
import type { FoundSession, SearchEvent, Snippet } from '../../contract';
import { CoppiceError, msg } from '../../core/text/phrase';
import { dateAndTime, say } from '../speech';
import { withEngine } from './subcommands';
import { printable, printAnswer, printProgress } from './terminal-output';

interface SearchFlags {
  all?: boolean;
  limit: number;
  json?: boolean;
}

const MOST = 10_000;

export async function search(words: string, { all, limit, json }: SearchFlags): Promise<void> {
  if (!words.trim()) throw CoppiceError.usage`Give the words to search for.`;
  const params = { words, folder: all ? undefined : resolve('.'), limit: limit || MOST };
  const found: FoundSession[] = [];
  const { hasMore, problems } = await withEngine(
    (engine) =>
      new Promise<Extract<SearchEvent, { type: 'end' }>>((ended, failed) => {
        const take = (event: SearchEvent) => {
          if (event.type === 'end') ended(event);
          if (event.type !== 'found') return;
          found.push(event.session);
          if (!json) process.stdout.write(describe(event.session, all));
        };
        engine.connectHost().subscribe('history/search', params, take).catch(failed);
      }),
  );
  if (json) printAnswer(JSON.stringify(found.map(plainly)));
  else if (found.length === 0)
    printProgress(
      msg`No session holds those words.${all ? '' : msg` --all searches every project.`}`,
    );
  if (hasMore) printProgress(msg`More than ${params.limit} sessions match. --limit shows more.`);
  for (const problem of problems) printProgress(problem);
}

function plainly({ title, hits, ...facts }: FoundSession) {
  return {
    ...facts,
    title: title.text,
    hits: hits.map(({ source, snippet }) => ({ source, snippet: snippet.text })),
  };
}

function describe(session: FoundSession, withProject: boolean | undefined): string {
  const { id, updatedAt, projectName, title, archived, hits } = session;
  const heading = [
    id.slice(0, 8),
    dateAndTime(updatedAt),
    withProject && printable(projectName),
    emphasised(title),
    archived && say(msg`(archived)`),
  ];
  const snippets = hits.map(({ source, snippet }) => `    ${source}: ${emphasised(snippet)}\n`);
  return `${heading.filter(Boolean).join('  ')}\n${snippets.join('')}`;
}

function emphasised({ text, marks }: Snippet): string {
  if (!process.stdout.isTTY || process.env.NO_COLOR) return printable(text);
  const edges = [0, ...marks.flat()];
  return edges
    .map((start, index) => printable(text.slice(start, edges[index + 1])))
    .map((piece, index) => (index % 2 === 1 ? `\x1b[1m${piece}\x1b[22m` : piece))
    .join('');
}
