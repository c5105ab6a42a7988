// Diffs of texts in any encoding, and taking one hunk of a diff back.
import { msg, PhrasedError } from '../../core/text/phrase';
import type { Hunk } from '../../core/views';
import { UTF_8 } from '../files/codecs';
import { decodeText, detectEncoding } from '../files/encoding';

const DIFF_TIMEOUT_MS = 3000;

export async function parseHunks(patch: string): Promise<Hunk[]> {
  const hunks = (await import('diff')).parsePatch(patch).flatMap((file) => file.hunks);
  // git starts an empty side at the line before it, and the library at the line after it.
  for (const hunk of hunks) {
    if (hunk.oldLines === 0) hunk.oldStart--;
    if (hunk.newLines === 0) hunk.newStart--;
  }
  return hunks;
}

/** `undefined` if either side is not text. */
export async function hunksBetween(
  before: Uint8Array,
  after: Uint8Array,
  declared: string[] = [],
): Promise<Hunk[] | undefined> {
  const now = await decodeText(after, { declared });
  // Two guesses might differ, and show lines as changed that are not.
  const old = now && (await decodeText(before, { declared: [now.encoding, ...declared] }));
  if (!old || !now) return undefined;
  if (old.text !== '' && now.text !== '') {
    const { structuredPatch } = await import('diff');
    // The callback form yields to the event loop between steps.
    const patch = await new Promise<{ hunks: Hunk[] } | undefined>((callback) => {
      structuredPatch('', '', old.text, now.text, '', '', {
        context: 3,
        timeout: DIFF_TIMEOUT_MS,
        callback,
      });
    });
    if (patch) return patch.hunks;
  }
  const signed = (sign: string, text: string) =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line);
  const [removed, added] = [signed('-', old.text), signed('+', now.text)];
  const lengths = { oldLines: removed.length, newLines: added.length };
  const lines = removed.concat(added);
  return lines.length > 0 ? [{ oldStart: 1, newStart: 1, ...lengths, lines }] : [];
}

/** `current` with one hunk as it was in `base`. Every other byte stays. */
export async function withoutHunk(
  base: Buffer,
  current: Buffer,
  hunk: Hunk,
  declared: string[] = [],
): Promise<Buffer> {
  const now = await linesOf(current, declared);
  const old = await linesOf(base, [now.encoding, ...declared]);
  if (!old.mark.equals(now.mark) || !old.feed.equals(now.feed))
    throw new PhrasedError(msg`Its encoding has changed. Revert the whole file.`);
  // With context around each hunk, a side is empty only if its whole file is. git numbers it 0.
  let oldIndex = Math.max(0, hunk.oldStart - 1);
  let newIndex = Math.max(0, hunk.newStart - 1);
  const pieces = [now.mark, ...now.lines.slice(0, newIndex)];
  for (const line of hunk.lines) {
    const piece = line.startsWith('-')
      ? old.lines[oldIndex]
      : line.startsWith(' ') && now.lines[newIndex];
    if (piece) pieces.push(piece);
    if (/^[ -]/.test(line)) oldIndex++;
    if (/^[ +]/.test(line)) newIndex++;
  }
  return Buffer.concat(pieces.concat(now.lines.slice(newIndex)));
}

/** Lines with their ends, in the encoding in which `hunksBetween` reads them. */
async function linesOf(bytes: Buffer, declared: string[]) {
  const { codec = UTF_8, markLength = 0 } = (await detectEncoding(bytes, { declared })) ?? {};
  const feed = codec.encode('\n');
  // In git's own diffs, the mark of UTF-8 is a part of the first line.
  const mark = bytes.subarray(0, feed.length > 1 ? markLength : 0);
  const lines: Buffer[] = [];
  let from = mark.length;
  for (let at = bytes.indexOf(feed, from); at >= 0; at = bytes.indexOf(feed, at + 1)) {
    if (at % feed.length === 0) lines.push(bytes.subarray(from, (from = at + feed.length)));
  }
  if (from < bytes.length) lines.push(bytes.subarray(from));
  return { encoding: codec.name, feed, mark, lines };
}
