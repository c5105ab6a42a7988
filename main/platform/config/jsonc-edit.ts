// jsonc-parser's own `modify` drops the comments inside a list that grows, and moves or drops the
// one at the end of the line before a change. These edits keep each comment with what it is about.
import { isDeepStrictEqual } from 'node:util';
import * as jsonc from 'jsonc-parser';
import { isObject } from '../../core/json';
import { holdsComment, lifted, newlineOf, replaced, withEntry, without } from './jsonc-layout';
import { sourcesOf, unmoved } from './list-matching';

/**
 * Makes the value at `path` equal `value`. `undefined` removes it, but only empties a list that
 * holds comments. `text` must be valid.
 */
export function withValue(text: string, path: jsonc.JSONPath, value: unknown): string {
  const newline = newlineOf(text);
  if (!nodeAt(text, []))
    return withValue(`${text.trimEnd()}${newline}{}${newline}`.trimStart(), path, value);

  const node = nodeAt(text, path);
  if (value === undefined) {
    if (node?.type === 'array' && holdsComment(text, node)) return withItems(text, path, []);
    // A key that is written twice would show its earlier value.
    return node?.parent ? withValue(without(text, node.parent), path, undefined) : text;
  }
  if (!node) {
    const [above, name] = [path.slice(0, -1), String(path.at(-1))];
    const holder = nodeAt(text, above);
    if (holder?.type !== 'object') return withValue(text, above, { [name]: value });
    return withEntry(text, holder, holder.children?.length ?? 0, { name, value });
  }
  if (node.type === 'object' && isObject(value)) {
    const names = new Set([...Object.keys(valueOf(node) as object), ...Object.keys(value)]);
    return [...names].reduce(
      (edited, name) => withValue(edited, [...path, name], value[name]),
      text,
    );
  }
  if (node.type === 'array' && Array.isArray(value)) return withItems(text, path, value);
  return isDeepStrictEqual(valueOf(node), value) ? text : replaced(text, node, value);
}

/** A changed item stays between its comments, a moved one takes them along, a removed one leaves them. */
function withItems(given: string, path: jsonc.JSONPath, wanted: unknown[]): string {
  let text = given;
  const spelled = (value: unknown) => JSON.stringify(value ?? null);
  const present = (required(text, path).children ?? []).map((item) => spelled(valueOf(item)));
  const sources = sourcesOf(present, wanted.map(spelled));

  for (const [index, source] of sources.entries()) {
    if (source !== undefined && present[source] !== spelled(wanted[index]))
      text = withValue(text, [...path, source], wanted[index] ?? null);
  }
  /** For each item that the text has now, its index in `wanted`. */
  const order = present.map((_, source) => sources.indexOf(source));
  for (let at = order.lastIndexOf(-1); at >= 0; at = order.lastIndexOf(-1)) {
    text = without(text, required(text, [...path, at]));
    order.splice(at, 1);
  }
  const staying = unmoved(order);
  for (const [index, value = null] of wanted.entries()) {
    if (staying.has(index)) continue;
    const from = order.indexOf(index);
    const moved = from < 0 ? undefined : lifted(text, required(text, [...path, from]));
    if (moved) {
      text = without(moved.rest, required(moved.rest, [...path, from]));
      order.splice(from, 1);
    }
    const to = order.indexOf(index - 1) + 1;
    text = withEntry(text, required(text, path), to, moved?.entry ?? { value });
    order.splice(to, 0, index);
  }
  return text;
}

/** Of a key that is written twice, the last counts, as it does when the file is read. */
function nodeAt(text: string, path: jsonc.JSONPath): jsonc.Node | undefined {
  const root = jsonc.parseTree(text, [], { allowTrailingComma: true, allowEmptyContent: true });
  return path.reduce((node, step) => {
    if (typeof step === 'number') return node?.children?.[step];
    const properties = node?.type === 'object' ? node.children : undefined;
    return properties?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
  }, root);
}

function required(text: string, path: jsonc.JSONPath): jsonc.Node {
  const node = nodeAt(text, path);
  if (!node) throw new Error(`${path.join('.')} was lost in an edit.`);
  return node;
}

function valueOf(node: jsonc.Node): unknown {
  return jsonc.getNodeValue(node);
}
