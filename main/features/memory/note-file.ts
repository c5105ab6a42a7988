// A note is a Markdown file. Its front matter is optional, and what others have put there is kept.
import { createHash } from 'node:crypto';
import { parseObject } from '../../core/json';

export interface NoteContent {
  text: string;
  /** The user's own words, where `text` is the model's wording of them. */
  said?: string;
  /** Tidying wrote it, and nobody has changed it since. Only then may tidying change it. */
  isLearned: boolean;
}

const FRONT_MATTER = /^---[ \t]*\n((?:(?:[\w-]+:|[ \t#]|- ).*\n|\n)*?)---[ \t]*(?:\n|$)/;
const OWN_FIELD = /^(said|learned):/;
const LONGEST_NAME = 40;

export function parseNote(file: string): NoteContent & { title?: string } {
  const { fields, body } = split(file);
  const field = (name: string) => {
    const value = fields.find((line) => line.startsWith(`${name}:`))?.slice(name.length + 1);
    const quoted = parseObject(`{"value":${value}}`)?.value;
    return typeof quoted === 'string' ? quoted : value?.trim();
  };
  const title = field('title') ?? field('description');
  return {
    text: body || (title ?? ''),
    title: body ? title : undefined,
    said: field('said'),
    isLearned: field('learned') === digestOf(body),
  };
}

export function formatNote({ text, said, isLearned }: NoteContent, earlierFile = ''): string {
  const body = tidyText(text);
  const fields = [
    ...split(earlierFile).fields.filter((line) => !OWN_FIELD.test(line)),
    ...(said ? [`said: ${JSON.stringify(said).replace(/[\u2028\u2029]/g, ' ')}`] : []),
    ...(isLearned ? [`learned: "${digestOf(body)}"`] : []),
  ];
  const needsFrame = fields.length > 0 || body.startsWith('---');
  return `${needsFrame ? ['---', ...fields, '---\n'].join('\n') : ''}${body}\n`;
}

/** Readable, and valid on every file system. */
export function fileNameFor(text: string): string {
  const words =
    text
      .slice(0, 500)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const slug = words.filter((word) => !/^(please|remember|that)$/.test(word)).join('-');
  const start = [...slug].slice(0, LONGEST_NAME).join('').replace(/-$/, '');
  return `${start || 'note'}-${digestOf(text).slice(0, 6)}.md`;
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

function tidyText(text: string): string {
  return text.replace(/\r\n?/g, '\n').replaceAll('\0', '').trim().toWellFormed();
}

function split(file: string): { fields: string[]; body: string } {
  const text = tidyText(file);
  const [frame = '', fields = ''] = FRONT_MATTER.exec(text) ?? [];
  return { fields: fields.split('\n').filter(Boolean), body: text.slice(frame.length).trim() };
}
