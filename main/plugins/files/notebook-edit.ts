// Carries a change of a notebook's text into its JSON, where all else keeps its bytes.
import { randomUUID } from 'node:crypto';
import { parseTree, type Node } from 'jsonc-parser';
import { sharedEnds, type Lines } from './lines';
import type { Notebook, Section } from './notebook';
import type { Span } from './rewrite';

interface Part {
  heading: string;
  body: string;
  /** Of a cell. An output has none. */
  type: string | undefined;
}

/** Tells the matches in the notebook's text that mean a cell, and not an output or half a heading. */
export function meansCells(shown: Lines, { headings }: Notebook): (span: Span) => boolean {
  const found = [...shown.plain.matchAll(headings)];
  return ({ start, end }) => {
    const [from, to] = [start, end].map((at) => found.findLast(({ index }) => index <= at));
    const splits = (heading: typeof from, at: number) =>
      heading !== undefined && at > heading.index && at < heading.index + heading[0].length;
    const isInOutput =
      from?.[1] === undefined && !found.some(({ index }) => index > start && index < end);
    return !isInOutput && !splits(from, start) && !splits(to, end);
  };
}

/** The JSON of a notebook whose text has become `edited`. */
export function withCells(json: string, notebook: Notebook, edited: string): string {
  const parts = partsOf(edited, notebook);
  const origins = originsOf(parts, notebook);
  const present = new Set(origins.values());
  const joined = notebook.sections.find(
    ({ heading }) => !parts.some((part) => part.heading === heading) && edited.includes(heading),
  );
  if (joined)
    throw new Error(
      `That would join "${joined.heading}" to another line. Keep the line end between them.`,
    );
  const kept = new Set([...present].flatMap(({ cell, isOutput }) => (isOutput ? [] : cell)));
  const outputs = new Set(
    parts.flatMap((part) => (part.type ? [] : `${part.heading}\n${part.body}`)),
  );
  for (const { heading, body, cell, isOutput } of notebook.sections) {
    if (isOutput && !outputs.delete(`${heading}\n${body}`) && kept.has(cell)) throw changedOutput();
  }
  if (outputs.size > 0) throw changedOutput();

  const root = parseTree(json);
  const list = member(root, 'cells');
  const cells = parts.flatMap((part) => {
    if (!part.type) return [];
    const origin = origins.get(part);
    if (!origin) return newCell(part, notebook, json, list);
    const node = list.children?.[origin.cell] as Node;
    if (origin.body === part.body) return textOf(json, node);
    const source = member(node, 'source');
    const changed = sourceWith(json, source, part.body);
    return (
      json.slice(node.offset, source.offset) + changed + json.slice(endOf(source), endOf(node))
    );
  });
  return json.slice(0, list.offset) + listWith(json, list, cells) + json.slice(endOf(list));
}

function changedOutput(): Error {
  return new Error(
    'That would change an output, which only running the cell does. Nothing was changed.',
  );
}

function partsOf(text: string, { headings }: Notebook): Part[] {
  const found = [...text.matchAll(headings)];
  if (text.slice(0, found[0]?.index).trim() !== '')
    throw new Error('That would leave text outside any cell. Nothing was changed.');
  return found.map(({ 0: heading, 1: type, index }, at) => {
    const below = text.slice(index + heading.length, found[at + 1]?.index);
    return { heading, type, body: below.replace(/^\r?\n/, '').replace(/\n$/, '') };
  });
}

/** An edit may renumber cells, and give a new one an old number. So content counts before a number. */
function originsOf(parts: Part[], notebook: Notebook): Map<Part, Section> {
  const origins = new Map<Part, Section>();
  const unfound = new Set(notebook.sections);
  const pair = (part: Part, section: Section) => {
    if (!origins.has(part) && unfound.delete(section)) origins.set(part, section);
  };
  for (const section of notebook.sections) {
    const same = parts.find((it) => it.heading === section.heading && it.body === section.body);
    if (same) pair(same, section);
  }
  const candidates = parts
    .filter((part) => !origins.has(part))
    .flatMap((part) =>
      [...unfound].map((section) => ({ part, section, score: kinship(part, section) })),
    );
  for (const { part, section, score } of candidates.sort((a, b) => b.score - a.score))
    if (score > 0) pair(part, section);
  return origins;
}

/** 0 unless it has the section's heading, or another number and most of its text. */
function kinship({ heading, body }: Part, section: Section): number {
  const { head, tail } = sharedEnds(body, section.body);
  const kept = body === section.body ? 2 : (head + tail) / Math.max(1, section.body.length);
  if (heading === section.heading) return kept + 0.01;
  const unnumbered = (line: string) => line.replace(/\d+/, '#');
  return kept > 0.5 && unnumbered(heading) === unnumbered(section.heading) ? kept : 0;
}

function sourceWith(json: string, source: Node, text: string): string {
  if (source.type === 'string') return literalWith(json, source, text);
  const old = source.children ?? [];
  const spellings = new Map(old.map((line) => [line.value as string, textOf(json, line)]));
  const lines = linesOf(text).map((line, index) => {
    const before = old[index];
    if (before?.value === line) return textOf(json, before);
    return spellings.get(line) ?? (before ? literalWith(json, before, line) : JSON.stringify(line));
  });
  return listWith(json, source, lines);
}

/** What stays of a string keeps its escapes. */
function literalWith(json: string, literal: Node, text: string): string {
  const units =
    textOf(json, literal)
      .slice(1, -1)
      .match(/\\u.{4}|\\?[^]/g) ?? [];
  const { head, tail } = sharedEnds(literal.value as string, text);
  const changed = JSON.stringify(text.slice(head, text.length - tail)).slice(1, -1);
  return `"${units.slice(0, head).join('')}${changed}${units.slice(units.length - tail).join('')}"`;
}

function listWith(json: string, list: Node, items: string[]): string {
  if (items.length === 0) return '[]';
  const old = list.children ?? [];
  const { lineStart, step } = layoutAt(json, list);
  const [first, last] = [old[0], old.at(-1)];
  const opening = first ? json.slice(list.offset + 1, first.offset) : lineStart + step;
  const closing = last ? json.slice(endOf(last), endOf(list) - 1) : lineStart;
  const gaps = old.slice(1).map((item, at) => json.slice(endOf(old[at] as Node), item.offset));
  const gapAfter = (at: number) =>
    at === items.length - 1 ? closing : (gaps[at] ?? gaps.at(-1) ?? `,${opening}`);
  return `[${opening}${items.map((item, at) => item + gapAfter(at)).join('')}]`;
}

function newCell({ type, body }: Part, { hasIds }: Notebook, json: string, list: Node): string {
  const isCode = type === 'code';
  const cell = {
    cell_type: type,
    ...(isCode && { execution_count: null }),
    ...(hasIds && { id: randomUUID().slice(0, 8) }),
    metadata: {},
    ...(isCode && { outputs: [] }),
    source: linesOf(body),
  };
  const { lineStart, step } = layoutAt(json, list);
  return JSON.stringify(cell, null, step).replaceAll('\n', lineStart + step);
}

/** The line end and indentation before a node, and one level of it. Empty in JSON of one line. */
function layoutAt(json: string, { offset }: Node): { lineStart: string; step: string } {
  const [, end = '', step = ''] = /^\s*\{(\r?\n)([ \t]+)/.exec(json) ?? [];
  const indentation = /^[ \t]*/.exec(json.slice(json.lastIndexOf('\n', offset) + 1, offset));
  return { lineStart: end && end + (indentation?.[0] ?? ''), step };
}

/** Of two with one name, the last counts, as for `JSON.parse`. */
function member(object: Node | undefined, name: string): Node {
  const property = object?.children?.findLast(({ children }) => children?.[0]?.value === name);
  return property?.children?.[1] as Node;
}

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const endOf = ({ offset, length }: Node) => offset + length;
const textOf = (json: string, node: Node) => json.slice(node.offset, endOf(node));
