import type { Tool, ToolResult } from '../../core/plugin';
import { imageTypeOf } from './images';

interface ReadArgs {
  path: string;
  offset?: number;
  limit?: number;
}

const DEFAULT_LINES = 2000;
const LONGEST_LINE = 2000;
const FOOTER_CHARACTERS = 200;
// 5 MB in base64, the most that Anthropic takes.
const LARGEST_IMAGE_BYTES = 3_750_000;

export const read: Tool<ReadArgs> = {
  name: 'read',
  description: 'Read a text file (with numbered lines) or an image, or list a folder.',
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string' },
      offset: { type: 'integer', description: 'First line, from 1' },
      limit: { type: 'integer', description: 'Number of lines' },
    },
    required: ['path'],
  },
  kind: 'read',
  alwaysLoad: true,
  paths: ({ path }) => [path],
  summary: ({ path }) => path,

  async execute(args, { files, resultLimit }) {
    const { path } = args;
    if ((await files.stat(path))?.kind === 'folder') {
      return said(`${path} is a folder:\n${(await files.list(path)).join('\n') || '(empty)'}`);
    }
    const bytes = await files.read(path);
    const mediaType = imageTypeOf(bytes);
    if (mediaType) {
      if (bytes.length > LARGEST_IMAGE_BYTES) {
        throw new Error(`${path} is over 3.75 MB, too large to send. Scale it down first.`);
      }
      return {
        content: [{ type: 'image', mediaType, data: Buffer.from(bytes).toString('base64') }],
      };
    }
    if (bytes.subarray(0, 8000).includes(0)) {
      throw new Error(`${path} is not UTF-8 text (${bytes.length} bytes). Inspect it with bash.`);
    }
    return said(page(new TextDecoder().decode(bytes), args, resultLimit - FOOTER_CHARACTERS));
  },
};

function page(text: string, { path, offset = 1, limit = 0 }: ReadArgs, room: number): string {
  if (text === '') return `${path} is empty.`;
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  const first = Math.max(offset, 1);
  if (first > lines.length) throw new Error(`${path} has only ${lines.length} lines.`);

  const shown: string[] = [];
  for (const line of lines.slice(first - 1, first - 1 + (limit > 0 ? limit : DEFAULT_LINES))) {
    const numbered = `${first + shown.length}\t${shortened(line)}`;
    room -= numbered.length + 1;
    if (room < 0 && shown.length > 0) break;
    shown.push(numbered);
  }
  const last = first + shown.length - 1;
  if (last < lines.length) {
    shown.push(`[Lines ${first}-${last} of ${lines.length}. Go on with offset ${last + 1}.]`);
  }
  return shown.join('\n');
}

function shortened(line: string): string {
  const extra = line.length - LONGEST_LINE;
  return extra > 0 ? `${line.slice(0, LONGEST_LINE)}… [${extra} more characters]` : line;
}

function said(text: string): ToolResult {
  return { content: [{ type: 'text', text }] };
}
