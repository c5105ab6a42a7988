import { t } from '../locale';
import { linksAmong, mentionsIn, MOST_MENTIONS, type FileLinks } from '../ui/file-links';

/** While a reply streams, a path is asked about once it is whole rather than at each letter. */
const ASK_AFTER_MS = 200;
/** These are replaced when they change, while a list or a table grows in place. */
const WHOLES = ':scope > :not(ul, ol, table, figure), :scope > * > li, :scope > table tr';

/** Turns the paths of files in a rendered reply into links. */
export class PathLinker {
  readonly #isFile = new Map<string, boolean>();
  readonly #finished = new WeakSet<Element>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly root: HTMLElement,
    private readonly links: FileLinks,
  ) {}

  update(): void {
    const unknown = new Set<string>();
    for (const block of this.root.querySelectorAll(WHOLES)) {
      if (this.#finished.has(block)) continue;
      const waiting = this.#link(block);
      for (const path of waiting) unknown.add(path);
      if (waiting.length === 0) this.#finished.add(block);
    }
    this.stop();
    const paths = [...unknown].slice(0, MOST_MENTIONS);
    if (paths.length > 0) this.#timer = setTimeout(() => void this.#ask(paths), ASK_AFTER_MS);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  async #ask(paths: string[]): Promise<void> {
    const found = await this.links.existing(paths);
    for (const path of paths) this.#isFile.set(path, found.includes(path));
    if (this.root.isConnected) this.update();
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

function textsIn(block: Element): Text[] {
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) {
    const text = walker.currentNode as Text;
    if (!text.parentElement?.closest('a, figure, span[title]')) texts.push(text);
  }
  return texts;
}
