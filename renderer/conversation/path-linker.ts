import { t } from '../locale';
import { linksAmong, mentionsIn, MOST_MENTIONS, type FileLinks } from '../ui/file-links';

/** While a reply streams, its paths are asked about now and then rather than at each letter. */
const ASK_AFTER_MS = 200;

/** Turns the paths of files in a rendered reply into links. */
export class PathLinker {
  readonly #isFile = new Map<string, boolean>();
  readonly #seen = new WeakSet<Element>();
  /** The elements that wait, each with its paths that have not been asked about. */
  readonly #waiting = new Map<Element, string[]>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly root: HTMLElement,
    private readonly links: FileLinks,
  ) {}

  update(changed: Element[]): void {
    for (const block of changed.flatMap(wholesOf)) {
      if (this.#seen.has(block)) continue;
      this.#seen.add(block);
      this.#linkOrWait(block);
    }
    this.#askSoon();
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  #linkOrWait(block: Element): void {
    const paths = this.root.contains(block) ? this.#link(block) : [];
    if (paths.length > 0) this.#waiting.set(block, paths);
    else this.#waiting.delete(block);
  }

  #askSoon(): void {
    if (this.#waiting.size > 0) this.#timer ??= setTimeout(() => void this.#ask(), ASK_AFTER_MS);
  }

  async #ask(): Promise<void> {
    const unknown = [...this.#waiting].flatMap(([block, all]) => (block.isConnected ? all : []));
    const paths = [...new Set(unknown)].slice(0, MOST_MENTIONS);
    const found = paths.length > 0 ? await this.links.existing(paths) : [];
    for (const path of paths) this.#isFile.set(path, found.includes(path));
    this.#timer = undefined;
    if (!this.root.isConnected) return;
    for (const block of [...this.#waiting.keys()]) this.#linkOrWait(block);
    this.#askSoon();
  }

  /** Returns the paths of which it is not yet known whether they are files. */
  #link(block: Element): string[] {
    // A Markdown link to a file has its address in the title.
    const named = [...block.querySelectorAll<HTMLElement>('span[title]')];
    const places = [
      ...named.map((node) => ({ node, mentions: mentionsIn(node.title).slice(0, 1) })),
      ...textsIn(block).map((node) => ({ node, mentions: mentionsIn(node.data) })),
    ];
    const paths = places.flatMap(({ mentions }) => mentions.map(({ path }) => path));
    const waiting = paths.filter((path) => !this.#isFile.has(path));
    if (waiting.length > 0) return waiting;
    for (const { node, mentions } of places) {
      // From the end, so that the offsets of the earlier ones hold.
      for (const mention of linksAmong(
        mentions,
        (path) => this.#isFile.get(path) === true,
      ).reverse()) {
        const range = new Range();
        range.selectNodeContents(node);
        if (node instanceof Text) {
          range.setStart(node, mention.start);
          range.setEnd(node, mention.end);
        }
        const link = Object.assign(document.createElement('a'), {
          href: '#',
          title: t.editor.open(mention.path),
          onclick: (event: Event) => {
            event.preventDefault();
            this.links.open(mention);
          },
        });
        range.surroundContents(link);
      }
    }
    return [];
  }
}

/** The parts of a block that are replaced when they change. A list or a table grows in place. */
function wholesOf(block: Element): Element[] {
  if (block.matches('ul, ol')) return [...block.children];
  if (block instanceof HTMLTableElement) return [...block.rows];
  return block.matches('figure') ? [] : [block];
}

function textsIn(block: Element): Text[] {
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) {
    const text = walker.currentNode as Text;
    if (!text.parentElement?.closest('a, figure, span[title]')) texts.push(text);
  }
  return texts;
}
