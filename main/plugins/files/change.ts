// What write and edit share: a change is planned, can be previewed, and is then applied.
import type { Replacement, TextSource, Tool, ToolContext } from '../../core/plugin';
import { textResult } from '../../core/text/results';
import { diffView } from './diff-view';
import { Lines } from './lines';
import { namedEncoding, remember, requireSeen } from './seen';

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
      return diffView(args.path, before, after);
    },
    async execute(args, context) {
      // Planned anew, since the file may have changed while an approval waited.
      const { oldBytes, newBytes, before, after, report, encoding } = await plan(args, context);
      const view = await diffView(args.path, before, after);
      await context.files.write(args.path, newBytes, { replacing: oldBytes });
      await remember(args.path, newBytes, context, encoding);
      return { ...textResult(report), view };
    },
  };
}

/** Refuses a file that is not text, or that the agent does not know as it is now. */
export async function openForChange(source: TextSource & { path: string }, context: ToolContext) {
  const { path } = source;
  const oldBytes = await context.files.read(path);
  const encoding = source.encoding || (await namedEncoding(path, oldBytes, context));
  const decoded = await context.files.decode(oldBytes, { ...source, encoding });
  if (!decoded) throw new Error(`${path} is a binary file, so it was left alone. Use bash for it.`);
  await requireSeen(path, oldBytes, context);
  const file = new Lines(decoded.text);

  const change = (replacements: Replacement[], report: string): Change => {
    let [after, done] = ['', 0];
    for (const { start, end, text } of replacements) {
      after += file.raw.slice(done, start) + text;
      done = end;
    }
    after = file.toPlain(after + file.raw.slice(done));
    return {
      oldBytes,
      newBytes: decoded.replace(replacements),
      before: file.plain,
      after,
      report,
      encoding,
    };
  };
  return { file, change };
}
