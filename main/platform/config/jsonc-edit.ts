// jsonc-parser's own `modify` drops the comments inside a list that grows, and moves or drops the
// one at the end of the line before a change. These edits leave every comment where it is.
import { isDeepStrictEqual } from 'node:util';
import * as jsonc from 'jsonc-parser';
import { isObject } from '../../core/json';

/** Makes the value at `path` equal `value`; `undefined` removes it. `text` must be valid. */
export function withValue(text: string, path: string[], value: unknown): string {
  const root = parse(text);
  const newline = newlineOf(text);
  if (!root) return withValue(`${text.trimEnd()}${newline}{}${newline}`.trimStart(), path, value);

  const node = jsonc.findNodeAtLocation(root, path);
  if (value === undefined) return node?.parent ? without(text, node.parent) : text;
  if (!node) {
    const [above, name = ''] = [path.slice(0, -1), path.at(-1)];
    const holder = jsonc.findNodeAtLocation(root, above);
    if (holder?.type !== 'object') return withValue(text, above, { [name]: value });
    return withLast(text, holder, `${JSON.stringify(name)}: `, value);
  }
  if (node.type === 'object' && isObject(value)) {
    const names = new Set([...Object.keys(valueOf(node) as object), ...Object.keys(value)]);
    return [...names].reduce(
      (edited, name) => withValue(edited, [...path, name], value[name]),
      text,
    );
  }
  if (node.type === 'array' && Array.isArray(value)) {
    const edited = oneStepToward(text, node, value);
    return edited === text ? text : withValue(edited, path, value);
  }
  if (isDeepStrictEqual(valueOf(node), value)) return text;
  return splice(text, node.offset, node.length, spell(text, value, indentAt(text, node.offset)));
}

/** Removes the first item that is not wanted where it stands, or else adds the next that is. */
function oneStepToward(text: string, list: jsonc.Node, wanted: unknown[]): string {
  const items = list.children ?? [];
  const spelled = (value: unknown) => JSON.stringify(value ?? null);
  const wrong = items.find(
    (item, index) => index >= wanted.length || spelled(valueOf(item)) !== spelled(wanted[index]),
  );
  if (wrong) return without(text, wrong);
  return items.length < wanted.length
    ? withLast(text, list, '', wanted[items.length] ?? null)
    : text;
}

function withLast(text: string, holder: jsonc.Node, label: string, value: unknown): string {
  const last = holder.children?.at(-1);
  const closing = holder.offset + holder.length - 1;
  const end = text.slice(0, closing).trimEnd().length;
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const comma = hasTrailingComma ? ',' : '';
  const onOneLine = !text.slice(holder.offset, closing).includes('\n');
  let added = `${last ? ' ' : ''}${label}${JSON.stringify(value)}${comma}`;
  if (!onOneLine || (!last && holder.type === 'object')) {
    const outer = indentAt(text, holder.offset);
    const startsLine = last && text.slice(holder.offset, last.offset).includes('\n');
    const indent = startsLine ? indentAt(text, last.offset) : outer + indentUnit(text);
    added = `${newlineOf(text)}${indent}${label}${spell(text, value, indent)}${comma}`;
    if (onOneLine) added += newlineOf(text) + outer;
  }
  const edited = splice(text, end, 0, added);
  return last && !hasTrailingComma ? splice(edited, last.offset + last.length, 0, ',') : edited;
}

/** Removes a property or an item, with its comma, and its line if nothing else is on it. */
function without(text: string, node: jsonc.Node): string {
  const ownComma = commaAfter(text, node);
  const shorter = ownComma === undefined ? text : splice(text, ownComma, 1, '');
  const before = shorter.slice(0, node.offset);
  const after = shorter.slice(node.offset + node.length);
  const aloneOnLine = /\n[ \t]*$/.test(before) && /^[ \t]*\r?\n/.test(after);
  const edited = aloneOnLine
    ? before.replace(/\r?\n[ \t]*$/, '') + after.replace(/^[ \t]*/, '')
    : before + after.replace(/^ /, '');
  const previous = ownComma === undefined ? node.parent?.children?.at(-2) : undefined;
  const comma = previous && commaAfter(text, previous);
  return comma === undefined ? edited : splice(edited, comma, 1, '');
}

function commaAfter(text: string, node: jsonc.Node): number | undefined {
  const scanner = jsonc.createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function parse(text: string): jsonc.Node | undefined {
  return jsonc.parseTree(text, [], { allowTrailingComma: true, allowEmptyContent: true });
}

function valueOf(node: jsonc.Node): unknown {
  return jsonc.getNodeValue(node);
}

function spell(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', newlineOf(text) + indent);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function newlineOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function splice(text: string, offset: number, length: number, added: string): string {
  return text.slice(0, offset) + added + text.slice(offset + length);
}
