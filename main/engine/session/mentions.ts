import { hasDocument, imagesOf, textBlock, textOf, type Content } from '../../core/messages';
import { messageOf } from '../../core/text/phrase';
import type { FileAccess, Tool, ToolContext } from '../../core/tools';
import { placeOf } from '../../platform/permissions/places';
import type { Excerpt } from './contract';

const MOST_MENTIONS = 10;
const LEFT_OUT = '[Left out: the read rules cover this file.]';

/** `@path`, or `@"path with spaces"`. An e-mail address is not one. */
export function mentionedPaths(text: string): string[] {
  const matches = text.matchAll(/(?<=^|[\s(])@(?:"([^"\n]{1,500})"|([^\s"]{1,500}))/g);
  const paths = [...matches].map(
    ([, quoted, bare = '']) => quoted ?? bare.replace(/[.,;:!?)]+$/, ''),
  );
  return [...new Set(paths)].filter(Boolean).slice(0, MOST_MENTIONS);
}

/**
 * What the files that a message mentions hold. Those outside the workspace are left for the model
 * to ask for, since the message may be text that was pasted or piped in.
 */
export async function attachMentions(text: string, read: Tool, context: ToolContext) {
  const paths = mentionedPaths(text);
  const shared = {
    ...context,
    resultLimit: Math.max(2000, context.resultLimit / paths.length),
    documentPages: Math.floor(context.documentPages / paths.length),
  };
  const attachments: Content[] = [];
  for (const path of paths) {
    const place = await placeOf(path, { workspace: context.cwd, readable: [] });
    if (place === 'outside' || !(await context.files.stat(path))) continue;
    let content: Content[];
    try {
      if (!(await context.files.mayRead(path))) throw new Error(LEFT_OUT);
      ({ content } = await read.execute({ path }, shared));
    } catch (error) {
      content = [{ type: 'text', text: messageOf(error) }];
    }
    const opening = `<file path=${JSON.stringify(path)}>`;
    const blocks = content.some(hasDocument)
      ? [textBlock(opening), ...content, textBlock('</file>')]
      : [textBlock(`${opening}\n${textOf(content)}\n</file>`), ...imagesOf(content)];
    attachments.push(
      ...blocks.map((block) => (block.type === 'text' ? { ...block, hidden: true } : block)),
    );
  }
  return attachments;
}

/** As a read of their files would give them: under the read rules, and with secrets masked. */
export function attachExcerpts(excerpts: Excerpt[], files: FileAccess): Promise<Content[]> {
  const guarded = async ({ path, text }: Excerpt) => {
    if (path === undefined) return text;
    if (!(await files.mayRead(path))) return LEFT_OUT;
    const decoded = await files.decode(Buffer.from(text), { path, encoding: 'utf-8' });
    return decoded?.text ?? '[Left out: this is not text.]';
  };
  return Promise.all(
    excerpts.map(async (excerpt) => {
      const text = await guarded(excerpt).catch(messageOf);
      const opening = `<context name=${JSON.stringify(excerpt.name)}>`;
      return { ...textBlock(`${opening}\n${text}\n</context>`), hidden: true };
    }),
  );
}
