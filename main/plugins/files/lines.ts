const LINE_ENDS = { '\n': /(?<!\r)\n/, '\r\n': /\r\n/ };

/** A file's text as the model sees it, with every line end a line feed, and the way back. */
export class Lines {
  readonly plain: string;
  /** The kinds of line end in the file. */
  readonly #ends: string[];
  /** Where `plain` has a line feed for the file's CRLF. */
  readonly #shortened: number[] = [];

  constructor(readonly raw: string) {
    // A lone carriage return ends lines only in a file that has no other kind.
    const isClassicMac = !raw.includes('\n') && raw.includes('\r');
    const found = Object.entries(LINE_ENDS).filter(([, pattern]) => pattern.test(raw));
    this.#ends = isClassicMac ? ['\r'] : found.map(([end]) => end);
    this.plain = this.toPlain(raw);
    for (let at = raw.indexOf('\r\n'); at >= 0; at = raw.indexOf('\r\n', at + 2)) {
      this.#shortened.push(at - this.#shortened.length);
    }
  }

  get hasEnds(): boolean {
    return this.#ends.length > 0;
  }

  toPlain(text: string): string {
    const unified = text.replaceAll('\r\n', '\n');
    return this.#ends[0] === '\r' ? unified.replaceAll('\r', '\n') : unified;
  }

  rawIndex(plainIndex: number): number {
    let [low, high] = [0, this.#shortened.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#shortened[middle] ?? 0) < plainIndex) low = middle + 1;
      else high = middle;
    }
    return plainIndex + low;
  }

  /** The line end that new text at this place in `raw` should have. */
  endNear(rawIndex: number): string {
    if (this.#ends.length < 2) return this.#ends[0] ?? '\n';
    const next = this.raw.indexOf('\n', rawIndex);
    return this.raw[(next < 0 ? this.raw.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
  }
}

/** The line, from 1, that holds the index. */
export function lineNumberAt(text: string, index: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < index; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** How much two texts share at their start, and then at their end, in whole characters. */
export function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a.charCodeAt(head) === b.charCodeAt(head)) head++;
  if (/[\ud800-\udbff]/.test(a.charAt(head - 1))) head--;
  const fromEnd = (text: string) => text.charCodeAt(text.length - 1 - tail);
  while (tail < most - head && fromEnd(a) === fromEnd(b)) tail++;
  if (/[\udc00-\udfff]/.test(a.charAt(a.length - tail))) tail--;
  return { head, tail };
}
