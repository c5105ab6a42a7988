import type { PluginApi, ToolContext, ToolResult } from '../../core/plugin';
import { imageTypeOf, LARGEST_IMAGE_BYTES } from '../../core/text/images';
import { textResult } from '../../core/text/results';
import { addressOf, isPrivate, looksPrivate, resolvesToPrivate } from './addresses';
import { download, LARGEST_MB } from './download';
import { readable } from './readable';

const KEPT_PAGES = 5;
/** For the line that says where the page goes on. */
const NOTE_CHARACTERS = 200;

export function registerFetch(api: PluginApi): void {
  /** So that the parts of one page fit together. */
  const pages = new Map<string, string>();
  /** Hosts whose names turned out to lead to private addresses. */
  const foundPrivate = new Set<string>();
  /** The calls that were known to be such when they were allowed. */
  const judgedAsPrivate = new Set<string>();
  api.on(
    'tool_result',
    ({ callId }, { session }) => void judgedAsPrivate.delete(session.id + callId),
  );

  api.on('permission', ({ callId, name, args, verdict }, { session }) => {
    if (name !== 'web_fetch') return {};
    const url = addressOf(String(args.url));
    const isPlain = looksPrivate(url);
    if (!isPlain && !foundPrivate.has(url.host)) return {};
    judgedAsPrivate.add(session.id + callId);
    const isNamedByRule = verdict.source === 'rule' && verdict.reason.includes(`(${url.host})`);
    if (isPlain && (verdict.decision === 'ask' || isNamedByRule)) return {};
    const reason = `${url.host} is a private address: this machine, or the network around it.`;
    return { verdict: { decision: 'ask', reason } };
  });

  api.registerTool<{ url: string; offset?: number }>({
    name: 'web_fetch',
    description: 'Read a web page as Markdown.',
    parameters: {
      type: 'object',
      properties: {
        url: { type: 'string', description: 'http or https' },
        offset: {
          type: 'integer',
          minimum: 0,
          description: 'Character to start at',
        },
      },
      required: ['url'],
    },
    subject: ({ url }) => addressOf(url).host,
    summary: ({ url }) => url,
    preview: ({ url }) => ({ type: 'command', command: addressOf(url).href }),

    async execute({ url: given, offset = 0 }, context) {
      const url = addressOf(given);
      const kept = offset > 0 ? pages.get(url.href) : undefined;
      if (kept !== undefined) return partOf(kept, offset, context);
      const isKnown = judgedAsPrivate.has(context.session.id + context.callId);
      let isRefused = false;
      const mayConnect = (address: string) => isKnown || !(isRefused ||= isPrivate(address));
      const refusal = () => {
        foundPrivate.add(url.host);
        return new Error(
          `${url.host} leads to a private address. Call again, and the user is asked.`,
        );
      };
      if (!isKnown && (await resolvesToPrivate(url))) throw refusal();
      const got = await download(url, api.host, context.signal, mayConnect).catch(
        (error: unknown) => {
          throw isRefused ? refusal() : error;
        },
      );
      if ('movedTo' in got) {
        return textResult(`It redirects to another host. To follow, fetch ${got.movedTo.href}`);
      }
      const mediaType = imageTypeOf(got.bytes);
      if (mediaType && got.bytes.length <= LARGEST_IMAGE_BYTES) {
        return { content: [{ type: 'image', mediaType, data: got.bytes.toString('base64') }] };
      }
      const text = await readable(got, api.experimental, context);
      if (text === undefined) throw new Error(`It is not text, but ${got.type || 'binary data'}.`);
      const page = got.isCut ? `${text}\n[Only the first ${LARGEST_MB} MB were fetched.]` : text;
      pages.delete(url.href);
      pages.set(url.href, page);
      for (const old of [...pages.keys()].slice(0, -KEPT_PAGES)) pages.delete(old);
      return partOf(page, offset, context);
    },
  });
}

function partOf(page: string, offset: number, { resultLimit }: ToolContext): ToolResult {
  if (offset > page.length) throw new Error(`The page has only ${page.length} characters.`);
  let end = offset + resultLimit - NOTE_CHARACTERS;
  if (end >= page.length) return textResult(page.slice(offset) || 'The page has no text.');
  const lineEnd = page.lastIndexOf('\n', end);
  if (lineEnd > (offset + end) / 2) end = lineEnd + 1;
  const more = `[Characters ${offset} to ${end} of ${page.length}. Go on with offset ${end}.]`;
  return textResult(`${page.slice(offset, end).toWellFormed()}\n${more}`);
}
