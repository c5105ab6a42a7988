import { createReadStream } from 'node:fs';

const NEWLINE = 0x0a;

export interface Line {
  text: string;
  /** In bytes: where it starts, and where the next one does. */
  start: number;
  end: number;
  /** A last line with no end is being written, or was torn. */
  isWhole: boolean;
}

/** In batches, so that a long file neither blocks the engine nor costs a promise for each line. */
export async function* linesFrom(path: string, position: number): AsyncGenerator<Line[]> {
  yield* linesIn(createReadStream(path, { start: position }), position);
}

export async function* linesIn(
  chunks: AsyncIterable<Buffer>,
  position = 0,
): AsyncGenerator<Line[]> {
  let partial: Buffer[] = [];
  let start = position;
  const lineOf = (bytes: Buffer, isWhole: boolean): Line => ({
    text: bytes.toString(),
    start,
    end: (start += bytes.length + (isWhole ? 1 : 0)),
    isWhole,
  });
  for await (const chunk of chunks) {
    const lines: Line[] = [];
    let rest = chunk;
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      const last = rest.subarray(0, end);
      lines.push(lineOf(partial.length > 0 ? Buffer.concat([...partial, last]) : last, true));
      rest = rest.subarray(end + 1);
      partial = [];
    }
    if (rest.length > 0) partial.push(rest);
    yield lines;
  }
  if (partial.length > 0) yield [lineOf(Buffer.concat(partial), false)];
}
