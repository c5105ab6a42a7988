// Marks matches in what is drawn without touching it, through the browser's own highlights.

/** Controls and line numbers are no part of the conversation. A call's summary is. */
const NOT_CONTENT = 'button:not([data-fold]), .margin, [data-fold] > :not(code)';
const MOST_RANGES = 5000;

/** A match may run through several elements, as it does in coloured code. */
export function rangesIn(root: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; start: number; end: number }[] = [];
  let text = '';
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest(NOT_CONTENT)) continue;
    nodes.push({ node, start: text.length, end: (text += node.nodeValue ?? '').length });
  }

  let at = 0;
  const pointAt = (offset: number, isEnd: boolean): [Node, number] => {
    while ((nodes[at]?.end ?? Infinity) <= offset - Number(isEnd)) at++;
    return [nodes[at]?.node ?? root, offset - (nodes[at]?.start ?? offset)];
  };
  const ranges: Range[] = [];
  for (const { index, 0: match } of text.matchAll(pattern)) {
    const range = new Range();
    range.setStart(...pointAt(index, false));
    range.setEnd(...pointAt(index + match.length, true));
    if (ranges.push(range) === MOST_RANGES) break;
  }
  return ranges;
}

export function paint(name: 'found' | 'found-here', ranges: Range[]): void {
  // An older browser still scrolls to each match.
  if (!('highlights' in CSS)) return;
  const highlight = new Highlight(...ranges);
  highlight.priority = Number(name === 'found-here');
  if (ranges.length > 0) CSS.highlights.set(name, highlight);
  else CSS.highlights.delete(name);
}

/** Scrolls each box around the target, up to `scroller`. Returns whether any had to move. */
export function bringIntoView(target: Range | Element, scroller: HTMLElement): boolean {
  let hasMoved = false;
  let box = target instanceof Range ? target.startContainer.parentElement : target.parentElement;
  for (; box && scroller.contains(box); box = box.parentElement) {
    const { overflowX, overflowY } = getComputedStyle(box);
    const [inner, outer] = [target.getBoundingClientRect(), box.getBoundingClientRect()];
    const [left, top] = [box.scrollLeft, box.scrollTop];
    const height = Math.min(inner.height, outer.height / 2);
    if (overflowY === 'auto' && (inner.top < outer.top || inner.top + height > outer.bottom))
      box.scrollTop += inner.top - outer.top - outer.height / 3;
    if (overflowX === 'auto' && (inner.left < outer.left || inner.right > outer.right))
      box.scrollLeft += inner.left - outer.left - outer.width / 3;
    hasMoved ||= box.scrollLeft !== left || box.scrollTop !== top;
  }
  return hasMoved;
}
