import type { FileAccess, ToolContext } from '../../tools';

/** What a search needs: a tool's context has it, and so has the window's search. */
export interface SearchContext extends Pick<ToolContext, 'processes' | 'signal'> {
  files: Omit<FileAccess, 'mayHideSecrets'>;
}

export interface Search {
  args: string[];
  /** A path, or the text itself. */
  within: string | undefined | { text: string };
  /** What ends each record in the output. */
  separator: string;
  /** Returns false when it has had enough. A record of over 16 million characters comes cut. */
  onRecords: (records: string[]) => boolean | Promise<boolean>;
}

const TIMEOUT_MS = 60_000;
const LONGEST_RECORD = 16_000_000;
// Ignore files count even where there is no repository.
const COMMON = ['--no-config', '--hidden', '--no-require-git', '--glob', '!.git'];

/** Returns a note if the search could not cover everything. */
export async function ripgrep(search: Search, context: SearchContext): Promise<string | undefined> {
  const { within } = search;
  const input = typeof within === 'object' ? within.text : undefined;
  const target = typeof within === 'object' ? '-' : await searchable(within || '.', context);

  const { rgPath } = await import('@vscode/ripgrep');
  const enough = new AbortController();
  let partial = '';
  let complaints = '';
  let records = 0;
  const args = [...COMMON, ...search.args, '--', target];
  const { exitCode, timedOut } = await context.processes.run(rgPath, args, {
    input,
    timeoutMs: TIMEOUT_MS,
    signal: enough.signal,
    async onOutput(text, stream) {
      if (stream === 'stderr') return void (complaints = (complaints + text).slice(0, 1000));
      const pieces = text.split(search.separator);
      pieces[0] = partial + (partial.length < LONGEST_RECORD ? pieces[0] : '');
      partial = pieces.pop() ?? '';
      records += pieces.length;
      if (!enough.signal.aborted && !(await search.onRecords(pieces))) enough.abort();
    },
  });
  context.signal.throwIfAborted();
  if (timedOut) return '[The search timed out. Narrow it with path.]';
  if (exitCode !== 2) return undefined;
  if (records === 0 && /regex|pattern/i.test(complaints)) throw new Error(complaints.trim());
  return `[Some files could not be read: ${complaints.split('\n')[0]}]`;
}

async function searchable(path: string, { files }: SearchContext): Promise<string> {
  const info = await files.stat(path);
  if (!info) throw new Error(`${path} does not exist.`);
  if (info.kind === 'other') throw new Error(`${path} is neither a file nor a folder.`);
  return files.resolve(path);
}
