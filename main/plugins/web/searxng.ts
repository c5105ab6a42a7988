import { isObject, type PluginHost } from '../../core/plugin';
import { download } from './download';

const MOST_RESULTS = 10;
const LONGEST_FIELD = 400;

export async function searchSearxng(
  address: string,
  query: string,
  host: PluginHost,
  signal: AbortSignal,
): Promise<string> {
  const url = new URL(address);
  url.pathname = url.pathname.replace(/(\/search)?\/?$/, '/search');
  url.searchParams.set('q', query);
  url.searchParams.set('format', 'json');
  const remedy = 'Check its address, and that "json" is among its search.formats.';
  let answer: unknown;
  try {
    const got = await download(url, host, signal);
    answer = 'movedTo' in got ? undefined : JSON.parse(got.bytes.toString());
  } catch (error) {
    const problem = error instanceof SyntaxError ? 'It sent no JSON.' : (error as Error).message;
    throw new Error(`SearXNG failed. ${problem} ${remedy}`, { cause: error });
  }
  if (!isObject(answer) || !Array.isArray(answer.results))
    throw new Error(`SearXNG sent no results. ${remedy}`);
  const line = (value: unknown) =>
    typeof value === 'string' ? value.replace(/\s+/g, ' ').slice(0, LONGEST_FIELD) : '';
  return answer.results
    .filter(isObject)
    .slice(0, MOST_RESULTS)
    .map(({ title, url, content }) => [title, url, content].map(line).filter(Boolean).join('\n'))
    .join('\n\n');
}
