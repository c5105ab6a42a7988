import { basename } from 'node:path';
import type { ExperimentalApi, ToolContext, ToolResult } from '../../core/plugin';
import { LARGEST_IMAGE_BYTES } from '../../core/text/images';
import { textResult } from '../../core/text/results';
import type { PageRequest } from './page';
import type readPages from './pdf-worker';

const READER = new URL('./pdf-worker.ts', import.meta.url);
const READING_SECONDS = 30;
const MOST_PAGES = 50;
const NO_TEXT = '[No text: this page is scanned, drawn or blank.]';
const TEXT_ONLY =
  'Only the text of this PDF could be given. For a page without any, use OCR in bash, or make an ' +
  'image of it (pdftoppm -png) and read that.';

/** Readers allow for other bytes before the header, which any text might quote. */
export function isPdf(path: string, start: Uint8Array): boolean {
  const at = Buffer.from(start).indexOf('%PDF-');
  return at === 0 || (at > 0 && /\.pdf$/i.test(path));
}

/** `offset` and `limit` count pages. */
export async function readPdf(
  { path, offset = 1, limit = 0 }: PageRequest,
  room: number,
  { inWorker }: ExperimentalApi,
  { files, signal, documentPages }: ToolContext,
): Promise<ToolResult> {
  const first = Math.max(offset, 1);
  const order = {
    bytes: await files.read(path),
    first,
    mostPages: Math.min(limit > 0 ? limit : MOST_PAGES, documentPages || MOST_PAGES),
    room: room - TEXT_ONLY.length,
    largestExcerpt: documentPages > 0 ? LARGEST_IMAGE_BYTES : 0,
  };
  const timeoutMs = READING_SECONDS * 1000;
  const found = await inWorker<typeof readPages>(READER, order, { signal, timeoutMs }).catch(
    (error: Error) => {
      if (error.name !== 'TimeoutError') throw error;
      throw new Error(
        `${path} could not be read within ${READING_SECONDS} seconds. Try fewer pages, with limit.`,
      );
    },
  );
  if ('fault' in found) {
    throw new Error(
      found.fault === 'locked'
        ? `${path} is encrypted, and needs a password. Ask the user for a copy without one.`
        : `${path} is a damaged PDF, and cannot be read: ${found.detail}`,
    );
  }
  const { total, texts, excerpt } = found;
  if (texts.length === 0)
    throw new Error(`${path} has only ${total} ${total === 1 ? 'page' : 'pages'}.`);

  const pages = texts.map(
    (text, index) =>
      `--- page ${first + index} ---\n${(text ?? '[This page is damaged.]') || NO_TEXT}`,
  );
  if (texts.includes('')) pages.push(`[${TEXT_ONLY}]`);
  const document = excerpt && {
    // Providers tell the type of a file by its name.
    name: `${basename(path)
      .replace(/\.pdf$/i, '')
      .toWellFormed()}.pdf`,
    pages: texts.length,
    data: Buffer.from(excerpt).toString('base64'),
  };
  const last = first + texts.length - 1;
  const more = last < total ? ` Go on with offset ${last + 1}.` : '';
  const footer = textResult(`[Pages ${first}-${last} of ${total}.${more}]`).content;
  return {
    content: [{ type: 'text', text: pages.join('\n'), ...(document && { document }) }, ...footer],
  };
}
