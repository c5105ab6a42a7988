// A Markdown file as a page. It may be a stranger's: it runs nothing, and fetches nothing from the web.
import createPurifier from 'dompurify';
import { Marked } from 'marked';
import { t } from '../locale';
import { highlight } from '../ui/highlight.svelte';

/** Parsing holds up the window. */
export const LONGEST_PREVIEWED = 500_000;
const MOST_IMAGES = 50;
const WEB_LINK = /^(https?:\/\/|mailto:)/i;
const NOT_A_PATH = /^\s*([a-z][a-z\d+.-]*:|\/\/)/i;
const FRONT_MATTER = /^---\n([^]*?)\n---\n/;

const marked = new Marked({
  renderer: { checkbox: ({ checked }) => (checked ? '☑ ' : '☐ ') },
});
// The shared one is set up for replies.
const purifier = createPurifier(window);
const ALLOWED = {
  ALLOWED_TAGS: (
    'a b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li ol p ' +
    'pre s span strong sub summary sup table tbody td th thead tr ul'
  ).split(' '),
  ALLOWED_ATTR: 'align alt class colspan height href open rowspan src start title width'.split(' '),
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
  RETURN_DOM_FRAGMENT: true as const,
};

interface Surroundings {
  /** Both take a path as the file has it. */
  imageAt(path: string): Promise<string | undefined>;
  open(path: string, line: number | undefined): void;
}

export function pageOf(text: string, around: Surroundings): DocumentFragment {
  const source = text.replace(FRONT_MATTER, '```yaml\n$1\n```\n');
  const page =
    purifier.sanitize(marked.parse(source, { async: false }), ALLOWED) ?? new DocumentFragment();
  // The window's own classes could lay a part of the page over anything.
  for (const element of page.querySelectorAll('[class]')) {
    const language =
      element.matches('pre > code') && /^language-(\S+)/.exec(element.className)?.[1];
    element.removeAttribute('class');
    if (language) element.innerHTML = highlight(element.textContent, language.toLowerCase());
  }
  for (const scroller of page.querySelectorAll<HTMLElement>('pre, table')) scroller.tabIndex = 0;
  for (const element of page.querySelectorAll('[src]:not(img)')) element.removeAttribute('src');
  page
    .querySelectorAll('img')
    .forEach((image, index) => showImage(image, index < MOST_IMAGES, around));
  const headings = [...page.querySelectorAll('h1, h2, h3, h4, h5, h6')];
  for (const link of page.querySelectorAll('a')) leadOn(link, headings, around);
  return page;
}

function showImage(image: HTMLImageElement, hasRoom: boolean, around: Surroundings): void {
  const address = image.getAttribute('src') ?? '';
  const giveUp = () => image.replaceWith(t.conversation.remoteImage(image.alt || address));
  if (address.startsWith('data:image/')) return;
  image.removeAttribute('src');
  if (!hasRoom || NOT_A_PATH.test(address)) return giveUp();
  around
    .imageAt(partsOf(address).path)
    .then((source) => (source ? (image.src = source) : giveUp()), giveUp);
}

function leadOn(link: HTMLAnchorElement, headings: Element[], around: Surroundings): void {
  const address = link.getAttribute('href') ?? '';
  link.title = address;
  if (WEB_LINK.test(address))
    return void Object.assign(link, { target: '_blank', rel: 'noreferrer' });
  if (!address || NOT_A_PATH.test(address)) return link.removeAttribute('href');
  const { path, anchor } = partsOf(address);
  link.href = '#';
  link.onclick = (event) => {
    event.preventDefault();
    if (path) around.open(path, Number(/^L(\d+)/.exec(anchor)?.[1]) || undefined);
    else headings.find((each) => anchorOf(each) === anchor.toLowerCase())?.scrollIntoView();
  };
}

function partsOf(address: string): { path: string; anchor: string } {
  const [, path = '', anchor = ''] = /^([^?#]*)[^#]*#?(.*)/.exec(address) ?? [];
  try {
    return { path: decodeURIComponent(path), anchor: decodeURIComponent(anchor) };
  } catch {
    return { path, anchor };
  }
}

/** As GitHub makes it. */
function anchorOf({ textContent }: Element): string {
  return textContent
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}
