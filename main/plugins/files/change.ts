// What write and edit share: a change is planned, can be previewed, and is then applied.
import type { Replacement, TextSource, Tool, ToolContext } from '../../core/plugin';
import { textResult } from '../../core/text/results';
import { diffView } from './diff-view';
import { jsonWarning } from './json-check';
import { Lines } from './lines';
import { knowledgeOf, namedEncoding, remember, setFirstUnreadLine } from './seen';
import { surroundings } from './surroundings';

export interface Change {
  /** `null` if there is no file yet. */
  oldBytes: Uint8Array | null;
  newBytes: Uint8Array;
  /** The text, with line feeds. */
  before: string;
  after: string;
  /** The encoding that the agent has named. */
  encoding: string | undefined;
  /** What the model is told once it is done. */
  report: string;
  /** The lines that the model is shown with it: those of the file, or of a notebook's text. */
  shows?: 'file' | { before: string; after: string };
  /** How much of the new content the agent then knows: all, as much as before, or nothing for sure. */
  known: 'all' | 'same' | 'nothing';
}

export function changeTool<Args extends { path: string }>(
  spec: Pick<Tool, 'name' | 'description' | 'parameters'>,
  plan: (args: Args, context: ToolContext) => Promise<Change>,
): Tool<Args> {
  return {
    ...spec,
    kind: 'edit',
    alwaysLoad: true,
    paths: ({ path }) => [path],
    summary: ({ path }) => path,
    async preview(args, context) {
      const { before, after } = await plan(args, context);
      // What this refuses fails unasked.
      jsonWarning(args.path, before, after);
      return diffView(args.path, before, after);
    },
    async execute(args, context) {
      // Planned anew, since the file may have changed while an approval waited.
      const { oldBytes, newBytes, before, after, report, shows, known, encoding } = await plan(
        args,
        context,
      );
      const { path } = args;
      const warning = jsonWarning(path, before, after);
      const view = await diffView(path, before, after);
      const shown =
        typeof shows === 'object' ? await diffView(path, shows.before, shows.after) : view;
      await context.files.write(path, newBytes, { replacing: oldBytes });
      if (known !== 'nothing') await remember(path, newBytes, context, encoding);
      if (known === 'all') await setFirstUnreadLine(path, undefined, context);
      const lines = shows ? surroundings(shown.hunks) : [];
      return { ...textResult([report + warning, ...lines].join('\n')), view };
    },
  };
}

/** Refuses a file that is not text. */
export async function openForChange(source: TextSource & { path: string }, context: ToolContext) {
  const { path } = source;
  const oldBytes = await context.files.read(path);
  const encoding = source.encoding || (await namedEncoding(path, oldBytes, context));
  const decoded = await context.files.decode(oldBytes, { ...source, encoding });
  if (!decoded) throw new Error(`${path} is a binary file, so it was left alone. Use bash for it.`);
  const knowledge = await knowledgeOf(path, oldBytes, context);
  const file = new Lines(decoded.text);

  const change = (replacements: Replacement[], report: string, known: Change['known']): Change => ({
    oldBytes,
    newBytes: decoded.replace(replacements),
    before: file.plain,
    after: file.toPlain(replaced(file.raw, replacements)),
    report,
    known,
    encoding,
  });
  return { file, knowledge, change };
}

export function replaced(text: string, replacements: Replacement[]): string {
  let [result, done] = ['', 0];
  for (const { start, end, text: added } of replacements) {
    result += text.slice(done, start) + added;
    done = end;
  }
  return result + text.slice(done);
}
