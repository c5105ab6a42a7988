const QUOTES = /['"‘’‚“”„]/g;
const APOSTROPHE = /(?<=\p{L})['’](?=\p{L})/gu;
const QUOTED =
  /(?<![\p{L}\d\\])(?:(['"])(?:\\.|[^\\]){0,999}?\1|‘.{0,999}?’|“.{0,999}?”)(?![\p{L}\d])/gu;
const CHARACTER = /^.\\?..$/u;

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

  /** The file's spelling of each string that old_string holds. */
  const spellings = new Map(
    quoted.flatMap((line, index) =>
      [...line.trim().matchAll(QUOTED)].map(({ 0: whole, index: start }) => [
        whole,
        actual[index]?.trim().slice(start, start + whole.length),
      ]),
    ),
  );

  /** For a line that has the same quotes as the one whose place it takes. */
  const inPlace = (line: string, source: number): string => {
    const theirs = quotesIn(actual[source] ?? '');
    const requoted = line.replace(QUOTES, (quote) => theirs.shift() ?? quote);
    const old = stringsIn(quoted[source]?.trim() ?? '');
    return stringsIn(line).reduce((result, { whole, start, lead }, index) => {
      const quote = requoted.charAt(start);
      if (!swapsKind(whole, quote) || spellings.has(whole)) return result;
      const before = old[index];
      // In many languages, single quotes hold one character and no more.
      const outgrows = CHARACTER.test(before?.whole ?? '') && !CHARACTER.test(whole);
      const isSafe = before?.lead === lead && !outgrows && !isRisky(whole, quote);
      return isSafe ? result : result.slice(0, start) + whole + result.slice(start + whole.length);
    }, requoted);
  };

  return (line: string, source: number | undefined): string => {
    if (
      source !== undefined &&
      quotesIn(line).join('') === quotesIn(quoted[source] ?? '').join('')
    ) {
      return inPlace(line, source);
    }
    const requoted = line.replace(QUOTED, (whole) => {
      const spelling = spellings.get(whole);
      if (spelling) return spelling;
      const [open, close] = pairFor(whole.charAt(0)) ?? '';
      if (!open || !close || swapsKind(whole, open) || isRisky(whole, close)) return whole;
      return open + whole.slice(1, -1) + close;
    });
    return apostrophe === '’' && others.length === 0 ? requoted.replace(APOSTROPHE, '’') : requoted;
  };
}

/** `lead` is the code between a string and the one before it. */
function stringsIn(line: string): { whole: string; start: number; lead: string }[] {
  let end = 0;
  return [...line.matchAll(QUOTED)].map(({ 0: whole, index: start }) => {
    const lead = line.slice(end, start);
    end = start + whole.length;
    return { whole, start, lead };
  });
}

/** `'` and `"` mean different things in a shell, C, SQL and many other languages. */
function swapsKind(string: string, quote: string): boolean {
  return /^(?:'"|"')$/.test(string.charAt(0) + quote);
}

/** Other quotes could end the string early, or change what is expanded in it. */
function isRisky(string: string, close: string): boolean {
  const inside = string.slice(1, -1);
  return inside.includes(close) || (/['"]/.test(close) && /[\\$`]|#\{/.test(inside));
}

function quotesIn(line: string): string[] {
  return [...(line.match(QUOTES) ?? [])];
}
