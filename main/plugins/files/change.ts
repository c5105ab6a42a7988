// What write and edit share: a change is planned, can be previewed, and is then applied.
import type { Tool, ToolContext, View } from '../../core/plugin';

export interface Change {
  before: string;
  after: string;
  /** What the model is told once it is done. */
  report: string;
}

const DIFF_TIMEOUT_MS = 1000;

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
    preview: async (args, context) => diffView(args.path, await plan(args, context)),
    async execute(args, context) {
      const change = await plan(args, context);
      const view = await diffView(args.path, change);
      await context.files.write(args.path, Buffer.from(change.after));
      return { content: [{ type: 'text', text: change.report }], view };
    },
  };
}

/** The file's text, byte order mark included. Refuses what would not be written back as it was. */
export async function readExactly(path: string, { files }: ToolContext): Promise<string> {
  const bytes = await files.read(path);
  const text = Buffer.from(bytes).toString();
  if (bytes.includes(0) || !Buffer.from(text).equals(bytes)) {
    throw new Error(`${path} is not UTF-8 text, so changing it here could damage it.`);
  }
  return text;
}

async function diffView(path: string, { before, after }: Change): Promise<View> {
  const { structuredPatch } = await import('diff');
  // The callback form yields to the event loop between steps.
  const patch = await new Promise<{ hunks: ReturnType<typeof replacedWhole> } | undefined>(
    (done) => {
      const options = { context: 3, timeout: DIFF_TIMEOUT_MS, callback: done };
      if (before === '') done(undefined);
      else structuredPatch(path, path, before, after, '', '', options);
    },
  );
  const hunks = patch?.hunks ?? replacedWhole(before, after);
  const count = (sign: string) =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign)).length;
  return { type: 'diff', path, hunks, added: count('+'), removed: count('-') };
}

function replacedWhole(before: string, after: string) {
  const signed = (sign: string, text: string) =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line);
  const [removed, added] = [signed('-', before), signed('+', after)];
  const lengths = { oldLines: removed.length, newLines: added.length };
  return [{ oldStart: 1, newStart: 1, ...lengths, lines: removed.concat(added) }];
}
