// A file's name is bytes. In a string, a byte that is not UTF-8 stands as the lone surrogate
// U+DC00 + byte, which no real text holds and which survives JSON.
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';

const ESCAPE = 0xdc00;
const LONGEST_CHARACTER_BYTES = 4;

export function decodePath(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(/[\x80-\xff]+/g, (run) => {
    let text = '';
    for (let rest = Buffer.from(run, 'latin1'); rest.length > 0;) {
      let length = LONGEST_CHARACTER_BYTES;
      while (length > 0 && !isUtf8(rest.subarray(0, length))) length--;
      text += length
        ? rest.toString('utf8', 0, length)
        : String.fromCharCode(ESCAPE + rest.readUInt8());
      rest = rest.subarray(length || 1);
    }
    return text;
  });
}

export function encodePath(path: string): Buffer {
  const parts = path.split(/([\udc80-\udcff])/u);
  return Buffer.concat(
    parts.map((part, index) =>
      index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE) : Buffer.from(part),
    ),
  );
}

/** Joins the parts into what `node:fs` takes. */
export function onDisk(...parts: string[]): string | Buffer {
  const path = join(...parts);
  return path.isWellFormed() ? path : encodePath(path);
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : 1;
}

/** For `-z --stdin`. An argument cannot carry every name. */
export function listOf(paths: string[]): string {
  return paths.map((path) => `${path}\0`).join('');
}

/** For `--stdin-paths`, which has no `-z`. */
export function quotedLines(paths: string[]): string {
  const escaped = (sign: string) => `\\${sign.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return paths.map((path) => `"${path.replace(/["\\\n\r]/g, escaped)}"\n`).join('');
}
