// The secrets that look the same in any text: passwords in addresses, and tokens of a known make.

/** Where a secret is in a text. */
export interface Span {
  start: number;
  end: number;
  /** Whom it is for, without a port, if the text says so. */
  host?: string;
  /** The registry's name, where another file gives its address: see `registryHosts`. */
  registry?: string;
  /** The tool decodes it before use. */
  encoding?: 'base64' | 'percent';
}

const URL_WITH_LOGIN = /:\/\/([^\s/:"'<>]{0,999})(?::([^\s/"<>]{0,4999}))?@([\w.-]+)/dg;
/** A login this long with no password is a token. */
const SHORTEST_TOKEN = 20;
const NO_PASSWORD = /^(?:|x-oauth-basic)$/;
/** `$NAME`, `${NAME}`, `${env.NAME}`, `%NAME%` and `$(command)` stand for a secret. */
const REFERENCE = /^(?:\$[A-Z_][A-Z\d_]*|\$\{(?:env\.)?[\w.]+(?::?-(.*)|\?)?\}|%\w+%|\$\(.*)$/;
/** Yarn refuses a variable that is not set, so people give it a default. Any other may be real. */
const EMPTY_DEFAULT =
  /^(?:|""|''|none|null|unset|undefined|empty|missing|invalid|default|dummy|fake|placeholder|x+|\$\w+|\$\{\w+(?::?-)?\})$/i;

const MAKES: [pattern: string, host?: string][] = [
  ['gh[pousr]_[A-Za-z\\d]{36,}|github_pat_\\w{60,}', 'github.com'],
  ['npm_[A-Za-z\\d]{36,}', 'registry.npmjs.org'],
  ['pypi-AgE[\\w-]{50,}', 'upload.pypi.org'],
  ['hf_[A-Za-z]{34,}', 'huggingface.co'],
  ['glpat-[\\w.-]{20,}|dckr_pat_[\\w-]{20,}|hv[sb]\\.[\\w-]{24,}|do[opr]_v1_[a-f\\d]{64}'],
  ['xox[abpr]-\\d[\\w-]{20,}|[sr]k_live_\\w{20,}|sk-(?:ant|proj|or)-[\\w-]{32,}'],
];
const KNOWN_MAKE = new RegExp(`\\b(?:${MAKES.map(([make]) => `(${make})`).join('|')})`, 'g');
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,9}-----(?:\r?\n|\\n)((?:[^-]|-(?!-)){16,20000}?)(?:\r?\n|\\n)[ \t]*-----/dg;

export function textOf({ start, end }: Span, text: string): string {
  return text.slice(start, end);
}

export function isReference(value: string): boolean {
  const match = REFERENCE.exec(value);
  return match !== null && EMPTY_DEFAULT.test(match[1] ?? '');
}

export function passwordsInUrls(text: string): Span[] {
  return [...text.matchAll(URL_WITH_LOGIN)].flatMap((match): Span[] => {
    const [, login = '', password = '', host] = match;
    const isToken = NO_PASSWORD.test(password) && login.length >= SHORTEST_TOKEN;
    if (!isToken && NO_PASSWORD.test(password)) return [];
    const [start = 0, end = 0] = match.indices?.[isToken ? 1 : 2] ?? [];
    return [{ start, end, host: host?.toLowerCase(), encoding: 'percent' }];
  });
}

export function tokensOfKnownMake(text: string): Span[] {
  const tokens = [...text.matchAll(KNOWN_MAKE)].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
    host: MAKES[match.slice(1).findIndex(Boolean)]?.[1],
  }));
  const keys = [...text.matchAll(PRIVATE_KEY)].map(({ indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return { start, end };
  });
  return [...tokens, ...keys];
}

/** In the order of the text. Of two that overlap, the one that starts first takes in the other. */
export function merged(spans: Span[]): Span[] {
  const kept: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = kept.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else if (span.end > span.start) kept.push({ ...span });
  }
  return kept;
}

/** `spans` are in the order of the text. */
export function replaceSpans(
  text: string,
  spans: Span[],
  replacement: (secret: string, span: Span, index: number) => string,
): string {
  const pieces = spans.map(
    (span, index) =>
      text.slice(spans[index - 1]?.end ?? 0, span.start) +
      replacement(text.slice(span.start, span.end), span, index),
  );
  return pieces.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

/** The first host that an address in the text names. */
export function hostIn(text: string | undefined): string | undefined {
  return /\/\/(?:[^\s/]{0,4999}@)?([\w-][\w.-]*)/.exec(text ?? '')?.[1]?.toLowerCase();
}
