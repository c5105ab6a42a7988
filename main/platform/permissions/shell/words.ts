// What the words of a command come to, as far as that can be told without running it.
import type { Syntax } from './parser';

/** Text that only the running shell knows, such as the value of a variable. */
interface Gap {
  source: string;
  variable?: string;
  quoted: boolean;
}

export interface Word {
  /** As written. */
  source: string;
  /** Without its quoting. Gaps stay as written. */
  text: string;
  pieces: (string | Gap)[];
  /** It has no gaps. */
  known: boolean;
  /** It holds an unquoted glob or `{a,b}`. */
  expands: boolean;
}

const MOST_VARIANTS = 64;
const LONGEST_VARIANT = 10_000;
const QUOTED_DOCUMENT = /^\$\(\s*cat\s*<<-?\s*(['"])(\w+)\1[ \t]*\n([^]*?)^\t*\2\s*\)$/m;

export function literal(text: string): Word {
  return { source: text, text, pieces: [text], known: true, expands: false };
}

/** Stands for the words that `xargs` adds. */
export const UNKNOWN_WORD: Word = {
  ...literal(''),
  pieces: [{ source: '', quoted: false }],
  known: false,
};

/** The word that nodes with nothing between them make. */
export function wordOf(nodes: Syntax[], home: string): Word {
  const leaves = nodes.flatMap(flatten);
  const pieces = leaves.flatMap((node, index) => {
    // `$"text"` is a string too.
    if (node.type === '$' && leaves[index + 1]?.type === 'string') return [];
    return piecesOf(node, false, home);
  });
  const source = nodes.map((node) => node.text).join('');
  const [first] = pieces;
  if (/^~(?:$|\/)/.test(source) && typeof first === 'string') pieces[0] = home + first.slice(1);
  else if (source.startsWith('~')) pieces.unshift({ source: '', quoted: true });
  const bare = leaves
    .map(({ type, text }) => (/word|brace|glob|^\W$/.test(type) ? text.replace(/\\./g, '') : '_'))
    .join('');
  const expands = /[*?]/.test(bare) || encloses(bare, '[', ']') || hasBraces(bare);
  return { source, expands, ...fromPieces(pieces) };
}

function encloses(text: string, open: string, close: string): boolean {
  return text.includes(open) && text.lastIndexOf(close) > text.indexOf(open);
}

function hasBraces(text: string): boolean {
  return encloses(text, '{', '}') && /,|\.\./.test(text.slice(text.indexOf('{')));
}

function flatten(node: Syntax): Syntax[] {
  const isGroup = /^(?:command_name|concatenation|translated_string)$/.test(node.type);
  return isGroup ? node.children.flatMap(flatten) : [node];
}

export function fromPieces(pieces: Word['pieces']) {
  const text = pieces.map((piece) => (typeof piece === 'string' ? piece : piece.source)).join('');
  return { text, pieces, known: pieces.every((piece) => typeof piece === 'string') };
}

function piecesOf(node: Syntax, quoted: boolean, home: string): Word['pieces'] {
  const { type, text } = node;
  if (type === 'raw_string') return [text.slice(1, -1)];
  if (type === 'ansi_c_string') return [decodeEscapes(text.slice(2, -1))];
  if (type === 'string') return stringPieces(node, home);
  if (node.children.length === 0 || type === 'brace_expression') {
    if (/\$.|`/.test(text.replace(/\\./g, ''))) return [{ source: text, quoted }];
    return [text.replace(/\\([^])/g, (_pair, next: string) => (next === '\n' ? '' : next))];
  }
  // The grammar counts the blanks before an expansion as part of it.
  const source = text.trimStart();
  const blanks = text.slice(0, -source.length);
  const variable = /^\$(?:(\w+)|\{(\w+)\})$/.exec(source)?.slice(1).join('');
  const value = variable === 'HOME' ? home : quoted ? documentIn(source) : undefined;
  return [...(blanks ? [blanks] : []), value ?? { source, variable, quoted }];
}

function stringPieces(node: Syntax, home: string): Word['pieces'] {
  const pieces: Word['pieces'] = [];
  let position = 1;
  const takeText = (end: number) => {
    const text = node.text.slice(position, end);
    pieces.push(text.replace(/\\([$`"\\\n])/g, (_pair, next: string) => next.replace('\n', '')));
  };
  for (const child of node.children.filter(({ children }) => children.length > 0)) {
    takeText(child.start - node.start);
    pieces.push(...piecesOf(child, true, home));
    position = child.end - node.start;
  }
  takeText(-1);
  return pieces;
}

/** The text of `$(cat <<'EOF' … EOF)`, which is how a commit message is usually given. */
export function documentIn(substitution: string): string | undefined {
  const [whole, , delimiter = '', body = ''] = QUOTED_DOCUMENT.exec(substitution) ?? [];
  const endsEarly = body.split('\n').some((line) => line.trimStart().startsWith(delimiter));
  return whole === substitution && !endsEarly ? body.trimEnd() : undefined;
}

function decodeEscapes(text: string): string {
  const named: Record<string, string> = { n: '\n', t: '\t', r: '\r' };
  const escape = /\\(?:(x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8})|([0-7]{1,3})|(.))/g;
  return text.replace(escape, (_all, hex?: string, octal?: string, other: string = '') => {
    if (hex) return String.fromCodePoint(Math.min(parseInt(hex.slice(1), 16), 0x10ffff));
    return octal ? String.fromCharCode(parseInt(octal, 8) % 256) : (named[other] ?? other);
  });
}

/** What the words may turn into, given the values that their variables have been seen to take. */
export function variantsOf(words: Word[], values: ReadonlyMap<string, string[]>): Word[][] {
  const gaps = words.flatMap(({ pieces }) => pieces.filter((piece) => typeof piece !== 'string'));
  let choices = [new Map<string | undefined, string>()];
  for (const name of new Set(gaps.flatMap(({ variable }) => variable ?? []))) {
    const seen = values.get(name)?.slice(0, MOST_VARIANTS);
    if (!seen) continue;
    choices = choices
      .flatMap((chosen) => seen.map((value) => new Map(chosen).set(name, value)))
      .slice(0, MOST_VARIANTS);
  }
  const hasAlternatives = words.some((word) => word.expands && hasBraces(word.text));
  if (choices[0]?.size === 0 && !hasAlternatives) return [];
  return choices.map((chosen) => words.flatMap((word) => filled(word, chosen)).flatMap(unbraced));
}

function filled(word: Word, chosen: Map<string | undefined, string>): Word[] {
  const pieces = word.pieces.map((piece) =>
    typeof piece === 'string'
      ? piece
      : (chosen.get(piece.variable)?.slice(0, LONGEST_VARIANT) ?? piece),
  );
  const whole = { ...word, ...fromPieces(pieces) };
  const splits = word.pieces.some((piece) => typeof piece !== 'string' && !piece.quoted);
  return whole.known && splits ? whole.text.split(/\s+/).filter(Boolean).map(literal) : [whole];
}

function unbraced(word: Word): Word[] {
  const isShort = word.text.length < 1000;
  const found = word.expands && word.known && isShort && /\{([^{}]*,[^{}]*)\}/.exec(word.text);
  if (!found) return [word];
  const [before, after] = word.text.split(found[0]);
  const texts = (found[1] ?? '').split(',').map((choice) => `${before}${choice}${after}`);
  return texts.filter(Boolean).map((text) => ({ ...literal(text), expands: /[*?]/.test(text) }));
}

/** The program's name without its folder, or `undefined` if only the running shell can tell. */
export function programOf(word: Word | undefined): string | undefined {
  if (!word) return undefined;
  const lastGap = word.pieces.findLastIndex((piece) => typeof piece !== 'string');
  const tail = fromPieces(word.pieces.slice(lastGap + 1)).text;
  if (word.expands || (lastGap >= 0 && !tail.includes('/'))) return undefined;
  // On macOS and Windows, `SUDO` finds the same file as `sudo`.
  return (tail.split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/\.(?:exe|cmd|bat)$/, '');
}
