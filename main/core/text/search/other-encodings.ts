// ripgrep knows UTF-8, and UTF-16 with a byte order mark. Other text is decoded as `read` does it,
// and handed back to ripgrep, so that a pattern means the same in every file.
import { findMatches, type Match, type Query } from './matches';
import { ripgrep, type SearchContext } from './ripgrep';

const MOST_FILES = 2000;
const BATCH_CHARACTERS = 4_000_000;
const SNIFFED_BYTES = 8000;
const BINARY =
  'png,jpg,jpeg,gif,webp,ico,icns,pdf,zip,gz,jar,woff,woff2,' +
  'ttf,otf,mp3,mp4,wasm,class,pyc,o,a,so,dll,exe';
const NUL = String.raw`\x00`;
/** Bytes in an order that UTF-8 does not have. */
const NOT_UTF8 = [
  String.raw`(?:^|[\x00-\x7f])[\x80-\xc1]`,
  String.raw`(?:[\xc2-\xff]|[\xe0-\xff][\x80-\xbf])(?:[^\x80-\xbf]|$)`,
  String.raw`(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf])[\x80-\xbf]{2}`,
].join('|');
/** A pattern that can match nothing but ASCII finds its lines without any decoding. */
const ONLY_ASCII = /^(?:[ -\-/-Z^-~]|\\[!-/:-@[-`{-~]|\\[sdt])*$/;

/** The files in which ripgrep alone might miss a match. Some will turn out to be binary. */
export async function findEncodedFiles(
  pattern: string,
  path: string | undefined,
  isOpen: (file: string) => Promise<boolean>,
  context: SearchContext,
): Promise<string[]> {
  const signs = ONLY_ASCII.test(pattern) ? NUL : `${NUL}|${NOT_UTF8}`;
  const args = ['--files-with-matches', '--null', '--text', '--max-filesize', '64M'];
  args.push('--iglob', `!*.{${BINARY}}`, '--regexp', `(?-u)${signs}`);
  const files: string[] = [];
  const onRecords = async (records: string[]) => {
    for (const file of records) if (await isOpen(file)) files.push(file);
    return files.length <= MOST_FILES;
  };
  await ripgrep({ args, within: path, separator: '\0', onRecords }, context);
  return files;
}

export async function searchDecoded(
  query: Query,
  files: string[],
  mostMatches: number,
  context: SearchContext,
): Promise<{ searched: Set<string>; matches: Match[]; note?: string }> {
  const searched = new Set<string>();
  const matches: Match[] = [];
  // Many files go through one run, one after the other.
  let batch: { file: string; linesBefore: number }[] = [];
  let [text, lines, count] = ['', 0, 0];
  const flush = async () => {
    const onMatch = (match: Match) => {
      const source = batch.findLast(({ linesBefore }) => linesBefore < match.line);
      if (!source || (query.firstOnly && matches.at(-1)?.file === source.file)) return true;
      matches.push({ ...match, file: source.file, line: match.line - source.linesBefore });
      return match.isContext || ++count < mostMatches;
    };
    if (text !== '') await findMatches({ ...query, firstOnly: false }, { text }, onMatch, context);
    [batch, text, lines] = [[], '', 0];
  };

  for (const file of files.slice(0, MOST_FILES)) {
    if (count >= mostMatches) break;
    const content = await textOf(file, context);
    if (!content) continue;
    searched.add(file);
    batch.push({ file, linesBefore: lines });
    const ended = content.endsWith('\n') ? content : `${content}\n`;
    text += ended;
    for (let at = ended.indexOf('\n'); at >= 0; at = ended.indexOf('\n', at + 1)) lines++;
    if (text.length > BATCH_CHARACTERS) await flush();
  }
  await flush();
  if (files.length <= MOST_FILES) return { searched, matches };
  const note = `[Over ${MOST_FILES} files are not UTF-8, and some were missed. Narrow the path.]`;
  return { searched, matches, note };
}

async function textOf(file: string, { files, signal }: SearchContext): Promise<string | undefined> {
  try {
    const start = await files.read(file, { limit: SNIFFED_BYTES });
    if (start.includes(0) && !(await files.decode(start))) return undefined;
    const bytes = start.length < SNIFFED_BYTES ? start : await files.read(file);
    return (await files.decode(bytes, { path: file }))?.text.replaceAll('\0', '␀');
  } catch {
    // It is too large or has gone, and what ripgrep found in it stands.
    signal.throwIfAborted();
    return undefined;
  }
}
