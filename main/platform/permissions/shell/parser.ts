import { createRequire } from 'node:module';
import type { Parser } from 'web-tree-sitter';
import { setV8Flags } from '../../processes/v8-flags.ts';

export type { Parser };

let loading: Promise<Parser> | undefined;

/** Loaded with the first command, so a run that has none does not pay for it. */
export function shellParser(): Promise<Parser> {
  return (loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}

async function load(): Promise<Parser> {
  const { Language, Parser } = await import('web-tree-sitter');
  // Optimising the grammar's lexer takes V8 half a gigabyte, and longer than all parsing does.
  setV8Flags('--no-wasm-tier-up --no-wasm-dynamic-tiering');
  await Parser.init();
  const grammar = createRequire(import.meta.url).resolve('tree-sitter-bash/tree-sitter-bash.wasm');
  return new Parser().setLanguage(await Language.load(grammar));
}

/** A node, copied out of the parser's memory. */
export interface Syntax {
  type: string;
  /** Its role in its parent. */
  field: string | null;
  text: string;
  start: number;
  end: number;
  children: Syntax[];
}

export class TooComplex extends Error {}

// A list of commands nests one level for each `&&`.
const DEEPEST_TREE = 600;

/** Throws `TooComplex` once the deadline, a value of `performance.now()`, has passed. */
export function parse(parser: Parser, source: string, deadline: number) {
  const progressCallback = () => performance.now() > deadline;
  const tree = progressCallback() ? null : parser.parse(masked(source), null, { progressCallback });
  if (!tree) {
    parser.reset();
    throw new TooComplex();
  }
  const cursor = tree.walk();
  const copy = (depth: number): Syntax => {
    if (depth > DEEPEST_TREE) throw new TooComplex();
    const { nodeType: type, currentFieldName: field, startIndex: start, endIndex: end } = cursor;
    const children: Syntax[] = [];
    if (cursor.gotoFirstChild()) {
      do children.push(copy(depth + 1));
      while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    return { type, field, text: source.slice(start, end), start, end, children };
  };
  try {
    return { root: copy(0), hasError: tree.rootNode.hasError };
  } finally {
    cursor.delete();
    tree.delete();
  }
}

/**
 * Hides what bash takes for part of a word and the grammar for a gap: odd white space, an escaped
 * blank, and the backslash of `\rm` at the start of a line. The length stays the same.
 */
function masked(source: string): string {
  return maskedDocuments(source)
    .replace(/\\[^]/g, (pair, at: number) => {
      const startsLine = source[at - 1] === '\n' && /\w/.test(pair);
      return startsLine || /[ \t]/.test(pair) ? '%%' : pair;
    })
    .replace(/[^\S \t\n]|\u0085/g, '%');
}

/**
 * The grammar ends a here-document at any line that starts like its delimiter, as `EOFError` does,
 * and fails on `<<EOF 2>&1 | tail`. With a `)` on such a line, bash may end it there too.
 */
function maskedDocuments(source: string): string {
  const starts = source.matchAll(/<<-? ?['"\\]?([A-Z]\w{0,40})/g);
  const delimiters = [...new Set([...starts].map(([, name = '']) => name))].slice(0, 100);
  const text = source.replace(/^([ \t]*)([A-Z][^)\n]*)$/gm, (all, indent: string, line: string) => {
    const looksAlike = !delimiters.includes(line) && delimiters.some((one) => line.startsWith(one));
    return looksAlike ? `${indent}x${line.slice(1)}` : all;
  });
  const beforePipe = /(<<-? ?['"]?\w{1,40}['"]? )(2>(?:&1|\/dev\/null))(?= ?\|)/g;
  return text.replace(beforePipe, (_all, start: string, redirect: string) =>
    start.padEnd(start.length + redirect.length),
  );
}
