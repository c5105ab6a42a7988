const QUOTES = /['"‘’‚“”„]/g;
const APOSTROPHE = /(?<=\p{L})['’](?=\p{L})/gu;
const QUOTED =
  /(?<![\p{L}\d\\])(?:(['"])(?:\\.|[^\\]){0,999}?\1|‘.{0,999}?’|“.{0,999}?”)(?![\p{L}\d])/gu;

/** With one kind of quote for all. */
export function straightened(text: string): string {
  return text.replace(QUOTES, "'");
}

/** Learns from the same lines in two spellings how to give new lines the file's quotes. */
export function quoteStyle(quoted: string[], actual: string[]) {
  const seen = new Map<string, Set<string>>();
  for (const [index, line] of quoted.entries()) {
    const theirs = quotesIn(actual[index] ?? '');
    for (const [position, match] of [...line.matchAll(QUOTES)].entries()) {
      const isApostrophe = /^\p{L}.\p{L}$/u.test(
        line.slice(Math.max(match.index - 1, 0), match.index + 2),
      );
      const key = isApostrophe ? 'apostrophe' : match[0];
      seen.set(key, (seen.get(key) ?? new Set<string>()).add(theirs[position] ?? match[0]));
    }
  }
  /** The opening and closing quote that the file always has where the model wrote this one. */
  const pairFor = (quote: string) => {
    const kinds = [...(seen.get(quote) ?? [])];
    const pairs = ["''", '""', '‘’', '“”', '„“'];
    return kinds.length > 0
      ? pairs.find((pair) => kinds.every((kind) => pair.includes(kind)))
      : undefined;
  };
  const [apostrophe, ...others] = seen.get('apostrophe') ?? [];

  return (line: string, source: number | undefined): string => {
    if (
      source !== undefined &&
      quotesIn(line).join('') === quotesIn(quoted[source] ?? '').join('')
    ) {
      const theirs = quotesIn(actual[source] ?? '');
      return line.replace(QUOTES, (quote) => theirs.shift() ?? quote);
    }
    const requoted = line.replace(QUOTED, (whole) => {
      const inside = whole.slice(1, -1);
      const [open, close] = pairFor(whole.charAt(0)) ?? '';
      if (!open || !close) return whole;
      // Other quotes could end the string early, or change what is expanded in it.
      const isRisky = inside.includes(close) || (/['"]/.test(close) && /[\\$]/.test(inside));
      return isRisky ? whole : open + inside + close;
    });
    return apostrophe === '’' && others.length === 0 ? requoted.replace(APOSTROPHE, '’') : requoted;
  };
}

function quotesIn(line: string): string[] {
  return [...(line.match(QUOTES) ?? [])];
}
