// Puts one item or property into a text of JSON with comments, or takes one out, in the layout that
// the text has: its indents, its line ends and its trailing commas.
import * as jsonc from 'jsonc-parser';

/** A new value, or an item as it was written, with the comments before and after it. */
type Entry = { name?: string; value: unknown } | { lead: string; written: string; tail: string };

/** What lies between two items. */
interface Token {
  kind: 'comma' | 'comment' | 'newline' | 'space';
  start: number;
  end: number;
}

export function replaced(text: string, node: jsonc.Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), spell(text, value, indentAt(text, node.offset)));
}

/** The entry becomes the holder's child of that index. */
export function withEntry(text: string, holder: jsonc.Node, index: number, entry: Entry): string {
  const children = holder.children ?? [];
  const [previous, next] = [children[index - 1], children[index]];
  const neighbour = previous ?? next;
  const outer = indentAt(text, holder.offset);
  const isBelow = neighbour && hasNewline(text.slice(holder.offset, neighbour.offset));
  const indent = isBelow ? indentAt(text, neighbour.offset) : outer + indentUnit(text);
  const newLine = newlineOf(text) + indent;
  const { lead = '', tail = '' } = 'written' in entry ? entry : {};
  const needsLine =
    hasNewline(lead) || tokensIn(tail).some((it) => tail.startsWith('//', it.start));
  const body = (isOnOwnLine: boolean) => {
    if ('written' in entry) return lead + entry.written;
    const label = entry.name === undefined ? '' : `${JSON.stringify(entry.name)}: `;
    return label + (isOnOwnLine ? spell(text, entry.value, indent) : JSON.stringify(entry.value));
  };

  if (previous) {
    const { end, endsLine, comma } = after(text, previous);
    const hasComma = comma !== undefined && comma.start < end;
    const own = hasComma ? ',' : '';
    if (!endsLine && !needsLine && (next || !before(text, previous).startsLine))
      return splice(text, end, end, `${hasComma ? '' : ','} ${body(false)}${tail}${own}`);
    const added = newLine + body(true) + own + tail + (needsLine && !endsLine ? newLine : '');
    const edited = splice(text, end, end, added);
    return hasComma ? edited : splice(edited, endOf(previous), endOf(previous), ',');
  }
  if (next) {
    const { start, startsLine } = before(text, next);
    if (!startsLine && !needsLine) return splice(text, start, start, `${body(false)}${tail}, `);
    return splice(
      text,
      start,
      start,
      `${startsLine ? '' : newLine}${body(true)},${tail}${newLine}`,
    );
  }
  const end = text.slice(0, endOf(holder) - 1).trimEnd().length;
  if (hasNewline(text.slice(holder.offset, endOf(holder))))
    return splice(text, end, end, newLine + body(true));
  if (holder.type === 'array') return splice(text, end, end, body(false));
  return splice(text, end, end, newLine + body(true) + newlineOf(text) + outer);
}

/** Removes a property or an item, with its comma, and its line if nothing else is on it. */
export function without(text: string, node: jsonc.Node): string {
  const { comma } = after(text, node);
  const shorter = comma ? splice(text, comma.start, comma.end, '') : text;
  const [head, rest] = [shorter.slice(0, node.offset), shorter.slice(endOf(node))];
  const line = head.slice(lineStart(head, head.length));
  const startsLine = line.trim() === '' && line !== head;
  let edited = head + rest.replace(/^[ \t]+/, '');
  if (startsLine && /^[ \t]*[\r\n]/.test(rest))
    edited = head.slice(0, head.length - line.length) + rest.replace(/^[ \t]*(\r\n?|\n)/, '');
  else if (!startsLine && head.endsWith(' ')) edited = head.trimEnd() + rest;
  const previous = comma ? undefined : node.parent?.children?.at(-2);
  const spare = previous && after(text, previous).comma;
  if (!spare) return edited;
  // The comma may have started the line, which is then empty.
  const lineOfComma = lineStart(edited, spare.start);
  const [blank] = /^[ \t]*,[ \t]*(\r\n?|\n)/.exec(edited.slice(lineOfComma)) ?? [];
  return blank
    ? splice(edited, lineOfComma, lineOfComma + blank.length, '')
    : splice(edited, spare.start, spare.end, '');
}

/** An item with its comments, and the text without those comments. */
export function lifted(text: string, item: jsonc.Node): { entry: Entry; rest: string } {
  const { start } = before(text, item);
  const { end, comma } = after(text, item);
  const hasComma = comma !== undefined && comma.start < end;
  const written = text.slice(item.offset, endOf(item));
  const tail = hasComma
    ? text.slice(endOf(item), comma.start) + text.slice(comma.end, end)
    : text.slice(endOf(item), end);
  return {
    entry: { lead: text.slice(start, item.offset), written, tail: tail.trimEnd() },
    rest: splice(text, start, end, written + (hasComma ? ',' : '')),
  };
}

export function holdsComment(text: string, node: jsonc.Node): boolean {
  const written = text.slice(node.offset, endOf(node));
  return jsonc.stripComments(written, ' ') !== written;
}

export function newlineOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

/** An item's own comments start after the last comma or empty line, and below the item before it. */
function before(text: string, node: jsonc.Node) {
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const gap = tokensIn(text, previous ? endOf(previous) : (node.parent?.offset ?? 0) + 1);
  const marks = gap.filter(({ kind }) => kind !== 'space');
  const firstNewline = marks.find(({ kind }) => kind === 'newline');
  const boundary = marks.findLastIndex(
    (token, at) =>
      token.kind === 'comma' ||
      token === firstNewline ||
      (token.kind === 'newline' && marks[at - 1]?.kind === 'newline'),
  );
  return {
    start: marks[boundary + 1]?.start ?? node.offset,
    startsLine: marks.slice(Math.max(0, boundary)).some(({ kind }) => kind === 'newline'),
  };
}

/** They end with its line, or with its comma if more follows on that line. */
function after(text: string, node: jsonc.Node) {
  const gap = tokensIn(text, endOf(node));
  const comma = gap.find(({ kind }) => kind === 'comma');
  const newline = gap.find(({ kind }) => kind === 'newline');
  const last = comma ?? gap.findLast(({ kind }) => kind === 'comment');
  return { comma, end: newline?.start ?? last?.end ?? endOf(node), endsLine: Boolean(newline) };
}

/** Up to the next value or bracket. */
function tokensIn(text: string, from = 0): Token[] {
  const scanner = jsonc.createScanner(text, false);
  scanner.setPosition(from);
  for (const tokens: Token[] = []; ;) {
    scanner.scan();
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()];
    const kind = KINDS[text.charAt(start)];
    if (!kind) return tokens;
    tokens.push({ kind, start, end });
  }
}

const KINDS: Record<string, Token['kind'] | undefined> = {
  ',': 'comma',
  '/': 'comment',
  '\r': 'newline',
  '\n': 'newline',
  ' ': 'space',
  '\t': 'space',
};

const endOf = (node: jsonc.Node) => node.offset + node.length;
const hasNewline = (text: string) => /[\r\n]/.test(text);

function lineStart(text: string, offset: number): number {
  return Math.max(...['\r', '\n'].map((end) => text.lastIndexOf(end, offset - 1))) + 1;
}

function spell(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', newlineOf(text) + indent);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset)))?.[0] ?? '';
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function splice(text: string, start: number, end: number, added: string): string {
  return text.slice(0, start) + added + text.slice(end);
}
