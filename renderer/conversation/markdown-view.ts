import DOMPurify from 'dompurify';
import { MarkdownRenderer, type Block } from './markdown';

DOMPurify.setConfig({
  ALLOWED_TAGS: (
    'a blockquote br button code del em figure h1 h2 h3 h4 h5 h6 header hr li ol p pre span ' +
    'strong table tbody td th thead tr ul'
  ).split(' '),
  ALLOWED_ATTR: ['align', 'class', 'href', 'rel', 'start', 'tabindex', 'target', 'title'],
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
});
/** Where a block has its lines, items or rows. */
const HOLDER = 'ul, ol, tbody, pre > code';

interface Drawn {
  block: Block;
  nodes: ChildNode[];
  holder: Element | null;
  /** What each piece after the first has added to the holder. */
  added: ChildNode[][];
}

/** Draws a text that may be growing, and touches only what has changed. */
export class MarkdownView {
  readonly #renderer = new MarkdownRenderer();
  #drawn: Drawn[] = [];

  constructor(private readonly root: HTMLElement) {}

  /** Returns the blocks that are new or have grown. */
  show(text: string): Element[] {
    const blocks = this.#renderer.render(text);
    const kept = countSame(blocks, this.#drawn, (block, drawn) => block[0] === drawn.block[0]);
    for (const { nodes } of this.#drawn.splice(kept)) remove(nodes);
    const changed = blocks.flatMap((block, index) => {
      const drawn = (this.#drawn[index] ??= this.#begin(block));
      return extend(drawn, block) || index >= kept ? drawn.nodes : [];
    });
    return changed.filter((node) => node instanceof Element);
  }

  #begin([first = '']: Block): Drawn {
    const fragment = sanitised(first);
    const [nodes, holder] = [[...fragment.childNodes], fragment.querySelector(HOLDER)];
    this.root.append(fragment);
    return { block: [first], nodes, holder, added: [] };
  }
}

function sanitised(html: string): DocumentFragment {
  // The option only picks the type: the settings above hold for every call.
  return DOMPurify.sanitize(html, { RETURN_DOM_FRAGMENT: true }) ?? new DocumentFragment();
}

/** Returns whether anything was added. */
function extend(drawn: Drawn, block: Block): boolean {
  const kept = countSame(block, drawn.block, (one, other) => one === other);
  remove(drawn.added.splice(kept - 1).flat());
  for (const html of block.slice(kept)) {
    const nodes = [...(sanitised(html).querySelector(HOLDER)?.childNodes ?? [])];
    drawn.holder?.append(...nodes);
    drawn.added.push(nodes);
  }
  drawn.block = block;
  return block.length > kept;
}

function countSame<A, B>(some: A[], others: B[], areSame: (one: A, other: B) => boolean): number {
  const first = some.findIndex((one, at) => at >= others.length || !areSame(one, others[at] as B));
  return first < 0 ? some.length : first;
}

function remove(nodes: ChildNode[]): void {
  for (const node of nodes) node.remove();
}
