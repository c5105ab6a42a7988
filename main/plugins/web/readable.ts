// Turns what a server sent into text for a model.
import type { ExperimentalApi, ToolContext } from '../../core/plugin';
import type { Download } from './download';
import type markdownOf from './page-worker';

const CONVERTER = new URL('./page-worker.ts', import.meta.url);
// A page can be made so that converting it never ends.
const CONVERTING_MS = 5000;

/** `undefined` if it is not text. */
export async function readable(
  { url, type, bytes }: Download,
  { inWorker }: ExperimentalApi,
  { files, signal }: ToolContext,
) {
  const start = bytes.toString('latin1', 0, 2000);
  const isPage = /html/.test(type) || (!type && /^\s*<(!doctype html|html)/i.test(start));
  const charset = /charset=["']?([\w-]+)/i.exec(isPage ? `${type} ${start}` : type)?.[1];
  const text = decodedAs(charset, bytes) ?? (await files.decode(bytes))?.text;
  if (text === undefined || !isPage) return text;
  const convert = (isPlain: boolean, timeoutMs?: number) =>
    inWorker<typeof markdownOf>(
      CONVERTER,
      { html: text, url: url.href, isPlain },
      { signal, timeoutMs },
    );
  return convert(false, CONVERTING_MS).catch(() => convert(true));
}

function decodedAs(charset: string | undefined, bytes: Buffer): string | undefined {
  try {
    return charset && new TextDecoder(charset).decode(bytes);
  } catch {
    return undefined;
  }
}
