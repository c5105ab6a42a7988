import type { DecodedText, PluginApi, Tool, ToolContext } from '../../core/plugin';
import { imageTypeOf, LARGEST_IMAGE_BYTES } from '../../core/text/images';
import { textResult } from '../../core/text/results';
import { Lines } from './lines';
import { imagesOn, openNotebook } from './notebook';
import { page, type PageRequest } from './page';
import { isPdf, readPdf } from './pdf';
import { namedEncoding, rememberPage } from './seen';

const MOST_LISTED = 1000;
const LARGEST_HELD_BYTES = 64 * 2 ** 20;
const SNIFFED_BYTES = 1024;
const SHOWN_BYTES = 16;
const FOOTER_CHARACTERS = 300;
/** About what an image costs, in characters of text. */
const CHARACTERS_PER_IMAGE = 7000;

export const readTool = (api: PluginApi): Tool<PageRequest & { encoding?: string }> => ({
  name: 'read',
  description: 'Read a text file (with numbered lines), notebook, PDF or image, or list a folder.',
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'File or folder' },
      offset: { type: 'integer', description: 'First line or PDF page, from 1' },
      limit: { type: 'integer', description: 'How many of them' },
      encoding: { type: 'string', description: 'If not UTF-8' },
    },
    required: ['path'],
  },
  kind: 'read',
  alwaysLoad: true,
  paths: ({ path }) => [path],
  summary: ({ path }) => path,

  async execute(args, context) {
    const { path } = args;
    const { files } = context;
    const room = context.resultLimit - FOOTER_CHARACTERS;
    const { kind, size = 0 } = (await files.stat(path)) ?? {};
    if (kind === 'folder') return textResult(await listing(args, room, context));

    const small = size <= LARGEST_IMAGE_BYTES ? await files.read(path) : undefined;
    const start =
      small?.subarray(0, SNIFFED_BYTES) ?? (await files.read(path, { limit: SNIFFED_BYTES }));
    const mediaType = imageTypeOf(start);
    if (mediaType) {
      if (!small) {
        throw new Error(`${path} is over 3.75 MB, too large to send. Scale it down first.`);
      }
      const data = Buffer.from(small).toString('base64');
      return { content: [{ type: 'image', mediaType, data }] };
    }

    if (isPdf(path, start)) return readPdf(args, room, api.experimental, context);

    if (size > LARGEST_HELD_BYTES) {
      const pieces = await files.streamText(path, args);
      if (!pieces) throw binary(path, size, start);
      return textResult((await page(pieces, args, room)).text);
    }
    const bytes = small ?? (await files.read(path));
    const encoding = args.encoding || (await namedEncoding(path, bytes, context));
    const decoded = await files.decode(bytes, { path, encoding });
    if (!decoded) throw binary(path, size, start);
    const notebook = openNotebook(path, decoded.text);
    const shown = await page(new Lines(notebook?.text ?? decoded.text).plain, args, room);
    await rememberPage(path, bytes, shown, context, encoding);
    if (!notebook) return textResult(shown.text + noteOn(decoded));
    const images = imagesOn(shown, notebook).slice(0, context.resultLimit / CHARACTERS_PER_IMAGE);
    return { content: [...textResult(`${shown.text}\n${notebook.legend}`).content, ...images] };
  },
});

function noteOn({ encoding, isUnsure }: DecodedText): string {
  if (!isUnsure) return encoding === 'UTF-8' ? '' : `\n[Encoding: ${encoding}]`;
  return `\n[Encoding: ${encoding}, a guess. If the text is garbled, read it with another "encoding".]`;
}

async function listing(
  { path, offset = 1, limit = 0 }: PageRequest,
  room: number,
  { files }: ToolContext,
) {
  const names = await files.list(path);
  const first = Math.max(offset, 1);
  const taken = names
    .slice(first - 1, first - 1 + Math.min(limit > 0 ? limit : MOST_LISTED, MOST_LISTED))
    .filter((name) => (room -= name.length + 1) >= 0);
  const allowed = await Promise.all(
    taken.map((name) => files.mayRead(`${files.resolve(path)}/${name}`)),
  );
  const lines = taken.filter((_name, index) => allowed[index]);
  const hidden = taken.length - lines.length;
  const last = first + taken.length - 1;
  if (hidden > 0) lines.push(`[Left out as credentials or by a read rule: ${hidden}.]`);
  if (last < names.length) {
    lines.push(`[Entries ${first}-${last} of ${names.length}. Go on with offset ${last + 1}.]`);
  }
  const none = names.length === 0 ? '(empty)' : `(only ${names.length} entries)`;
  return `${path} is a folder:\n${lines.join('\n') || none}`;
}

function binary(path: string, size: number, start: Uint8Array): Error {
  const hex = Buffer.from(start.subarray(0, SHOWN_BYTES))
    .toString('hex')
    .replace(/..(?!$)/g, '$& ');
  return new Error(
    `${path} is a binary file of ${size} bytes, starting ${hex}. Inspect it with bash.`,
  );
}
