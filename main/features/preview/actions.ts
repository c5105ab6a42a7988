// What each action of the `browser` tool does, and what the model is told afterwards.
import { stripVTControlCharacters } from 'node:util';
import type { Dialog, Page, Request } from 'playwright-core';
import { textBlock, type ImageBlock } from '../../core/messages';
import { LARGEST_IMAGE_BYTES } from '../../core/text/images';
import { messageOf } from '../../core/text/phrase';
import { textResult } from '../../core/text/results';
import { pause, untilAborted } from '../../core/timing';
import type { ToolResult } from '../../core/tools';
import { PAGE_SIDE, type LogEntry } from './contract';
import { withFileAddresses } from './file-pages';
import { isProblem } from './page-log';
import type { Site } from './site';
import { PATIENCE_MS, type Tab } from './tab';
import { locate } from './targets';
import type { BrowserArgs } from './tool';

interface Scene {
  site: Site;
  tab: Tab;
  /** The number of the last entry of the log that this agent has had. */
  told: { upTo: number };
  signal: AbortSignal;
}

type Stage = Scene & { page: Page };
type Action = (args: BrowserArgs, stage: Stage) => Promise<unknown>;

const LONGEST_WAIT_SECONDS = 60;
const SETTLING_MS = { quiet: 200, longest: 3000 };
const MOST_REPORTED = { problems: 15, entries: 100, characters: 600 };
const TALLEST_PICTURE = 6000;
const CLIPBOARD_KEY =
  /(Control|Meta).*\+(Key)?[cvx](\+|$)|Shift.*\+(Delete|Numpad(0|Decimal))|Insert|Control.*Numpad0/i;
const LOADED = { waitUntil: 'domcontentloaded' } as const;

const ACTIONS: Record<BrowserArgs['action'], Action> = {
  open: async ({ url = '' }, { page, site }) => page.goto(await site.admit(url, false), LOADED),
  // The page has given up on what was blocked.
  reach: (args, stage) => ACTIONS.reload(args, stage),
  reload: (_args, stage) => (stage.tab.state.problem ? reopen(stage) : stage.page.reload(LOADED)),
  async back(_args, { page, tab }) {
    if (!tab.state.canGoBack) throw new Error('There is no earlier page.');
    await page.goBack(LOADED);
  },
  click: async (args, stage) => (await targetOf(args, stage)).click({ signal: stage.signal }),
  hover: async (args, stage) => (await targetOf(args, stage)).hover({ signal: stage.signal }),
  async type(args, stage) {
    const { page, signal } = stage;
    const text = needed(args, 'text');
    if (args.target) await (await targetOf(args, stage)).fill(text, { signal });
    else await page.keyboard.type(text);
    if (args.submit) await page.keyboard.press('Enter');
  },
  async press(args, stage) {
    const key = (args.key ?? args.text ?? needed(args, 'key')).replace(/\bctrl(?=\+)/i, 'Control');
    if (stage.tab.state.isHosted && CLIPBOARD_KEY.test(key))
      throw new Error('The clipboard is the user\'s own. Use "type".');
    if (args.target) await (await targetOf(args, stage)).press(key, { signal: stage.signal });
    else await stage.page.keyboard.press(key);
  },
  select: async (args, stage) =>
    (await targetOf(args, stage)).selectOption(needed(args, 'text'), { signal: stage.signal }),
  async scroll(args, stage) {
    const { page, signal } = stage;
    const element = args.target ? await targetOf(args, stage) : undefined;
    if (element && !args.direction) return element.scrollIntoViewIfNeeded({ signal });
    const [width, height] = await sizeOf(page);
    await (element ? element.hover({ signal }) : page.mouse.move(width / 2, height / 2));
    const ways = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;
    const [x, y] = ways[args.direction ?? 'down'];
    await page.mouse.wheel(x * width * 0.8, y * height * 0.8);
  },
  async resize(args, { page, tab }) {
    const size = { width: needed(args, 'width'), height: args.height ?? (await sizeOf(page))[1] };
    const { least, most } = PAGE_SIDE;
    if (Object.values(size).some((side) => side < least || side > most))
      throw new Error(`The width and the height must be from ${least} to ${most}.`);
    await tab.resize(size);
  },
  async wait({ text, target, seconds }, { page, signal }) {
    const wanted = text ?? target;
    const timeout =
      Math.min(Math.max(seconds ?? (wanted ? 10 : 1), 0.1), LONGEST_WAIT_SECONDS) * 1000;
    if (!wanted) return pause(timeout, signal);
    await page.getByText(wanted).filter({ visible: true }).first().waitFor({ timeout, signal });
  },
  snapshot: () => Promise.resolve(),
  logs: () => Promise.resolve(),
  screenshot: () => Promise.resolve(),
};

export async function perform(args: BrowserArgs, scene: Scene): Promise<ToolResult> {
  const { tab, signal } = scene;
  signal.throwIfAborted();
  const { isOpen, url } = tab.state;
  if (!url && args.action === 'reach') return textResult('The page may reach it now.');
  if (!url && args.action !== 'open') throw new Error('No page is open. Use "open" first.');
  const surface = await tab.surface();
  const stage = { ...scene, page: surface.page };
  const notes: string[] = [];
  const accept = (dialog: Dialog) => {
    if (notes.length < MOST_REPORTED.problems)
      notes.push(
        `Accepted the page's ${dialog.type()}: ${dialog.message().slice(0, MOST_REPORTED.characters)}`,
      );
    dialog.accept(args.text ?? dialog.defaultValue()).catch(() => undefined);
  };
  // A page that computes without end answers nothing, and not every request has a time limit.
  const limit = AbortSignal.timeout(2 * PATIENCE_MS.load + LONGEST_WAIT_SECONDS * 1000);
  const work = async () => {
    const failure = await settled(stage, async () => {
      if (!isOpen && args.action !== 'open') {
        notes.push('The page had ended, and was opened again.');
        await reopen(stage);
      }
      await ACTIONS[args.action](args, stage);
    }).then(
      () => '',
      (error: unknown) => explained(error, tab),
    );
    signal.throwIfAborted();
    await tab.refresh(surface);
    return report(args, stage, [failure, ...notes], failure !== '');
  };
  // Without a listener, the desktop would show the system's dialog.
  const refuseFiles = () =>
    notes.push('The page asked for a file, which only the user can give it.');
  stage.page.on('dialog', accept).on('filechooser', refuseFiles);
  try {
    return await untilAborted(work(), AbortSignal.any([signal, limit]));
  } catch (error) {
    if (signal.aborted) throw error;
    if (!limit.aborted && !(error instanceof Error && error.name === 'TimeoutError'))
      throw new Error(explained(error, tab), { cause: error });
    await tab.close();
    throw new Error('The page does not answer, as in an endless loop, and was closed.', {
      cause: error,
    });
  } finally {
    stage.page.off('dialog', accept).off('filechooser', refuseFiles);
  }
}

async function reopen({ page, site, tab }: Stage): Promise<void> {
  await page.goto(await site.admit(tab.state.url, false), LOADED);
}

/** Waits until the requests that `work` has brought about are answered, and the page has drawn them. */
async function settled({ page, signal }: Stage, work: () => Promise<void>): Promise<void> {
  const pending = new Set<Request>();
  let stirredAt = 0;
  const begin = (request: Request) =>
    request.resourceType() !== 'eventsource' && pending.add(request);
  const end = (request: Request) => pending.delete(request) && (stirredAt = performance.now());
  page.on('request', begin).on('requestfinished', end).on('requestfailed', end);
  try {
    await work();
  } finally {
    const deadline = (stirredAt = performance.now()) + SETTLING_MS.longest;
    const isBusy = () => pending.size > 0 || performance.now() - stirredAt < SETTLING_MS.quiet;
    while (isBusy() && performance.now() < deadline && !signal.aborted) await pause(50, signal);
    page.off('request', begin).off('requestfinished', end).off('requestfailed', end);
  }
}

async function report(args: BrowserArgs, stage: Stage, notes: string[], isError: boolean) {
  const { page, tab, site, told, signal } = stage;
  const { url, title, problem } = tab.state;
  const wants = (action: BrowserArgs['action']) => args.action === action && !isError && !problem;
  const picture = wants('screenshot') ? [await pictureOf(args, stage)] : [];
  let body = problem ? `The page did not load: ${String(problem)}` : '';
  if (!problem && !wants('screenshot') && !wants('logs')) {
    const part = wants('snapshot') && args.target ? await targetOf(args, stage) : page;
    body = (await part.ariaSnapshot({ mode: 'ai', signal })) || 'The page is empty.';
  }
  const size = problem ? '' : ` (${(await sizeOf(page)).join('×')})`;

  // Before the first call, what earlier loads have logged is of no concern.
  const fresh = told.upTo === 0 ? tab.log.current : tab.log.after(told.upTo);
  told.upTo = tab.log.latest;
  const log =
    args.action === 'logs'
      ? listed('The console since the page was loaded', tab.log.current, MOST_REPORTED.entries) ||
        'No console messages or failed requests since the page was loaded.'
      : listed(
          'New console errors and failed requests',
          fresh.filter(isProblem),
          MOST_REPORTED.problems,
        );
  const { blocked } = site.reach;
  const advice =
    blocked.length > 0 && (log || problem)
      ? `Blocked by the network rules: ${blocked.join(', ')}. If the task needs one, "reach" with it as the url asks the user.`
      : '';
  const heading = `Page: ${url}${title && !problem ? ` "${title}"` : ''}${size}`;
  const text = [...notes, heading, log, advice, body].filter(Boolean).join('\n');
  return { content: [textBlock(withFileAddresses(text)), ...picture], isError };
}

function listed(heading: string, entries: LogEntry[], most: number): string {
  if (entries.length === 0) return '';
  const lines = entries.slice(-most).map(({ level, text, source, times }) => {
    const said = text.slice(0, MOST_REPORTED.characters).toWellFormed().replaceAll('\n', '\n  ');
    return `[${level}] ${said}${source ? ` (${source})` : ''}${times > 1 ? ` ×${times}` : ''}`;
  });
  const count = entries.length > most ? `, the last ${most} of ${entries.length}` : '';
  return [`${heading}${count}:`, ...lines].join('\n');
}

async function pictureOf(args: BrowserArgs, stage: Stage): Promise<ImageBlock> {
  const { page, signal } = stage;
  const element = args.target ? await targetOf(args, stage) : undefined;
  const clip = { x: 0, y: 0, width: PAGE_SIDE.most, height: TALLEST_PICTURE };
  const take = (type: 'png' | 'jpeg') => {
    const options = { type, scale: 'css', signal } as const;
    return (
      element?.screenshot(options) ??
      page.screenshot({ ...options, clip, fullPage: args.full_page })
    );
  };
  const exact = await take('png');
  const isSmall = exact.length <= LARGEST_IMAGE_BYTES;
  const bytes = isSmall ? exact : await take('jpeg');
  if (bytes.length > LARGEST_IMAGE_BYTES)
    throw new Error('The picture is too large. Take one of a part.');
  return {
    type: 'image',
    mediaType: isSmall ? 'image/png' : 'image/jpeg',
    data: bytes.toString('base64'),
  };
}

/** A page that is being left is asked again. */
async function sizeOf(page: Page): Promise<[number, number]> {
  const size = await page.waitForFunction('[innerWidth, innerHeight]');
  return (await size.jsonValue()) as [number, number];
}

function targetOf(args: BrowserArgs, { page, signal }: Stage) {
  // Playwright counts elements with no time limit.
  const limit = AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS.load)]);
  return untilAborted(locate(page, needed(args, 'target'), limit), limit);
}

function needed<Name extends keyof BrowserArgs>(args: BrowserArgs, name: Name) {
  const value = args[name];
  if (value === undefined) throw new Error(`${args.action} needs "${name}".`);
  return value;
}

/** Playwright's first line, and the obstacle that its log names last. */
function explained(error: unknown, { state }: Tab): string {
  const [first = '', ...log] = stripVTControlCharacters(messageOf(error)).split('\n');
  if (state.problem && first.includes('net::')) return 'It failed.';
  const obstacle = log.findLast((line) => /intercepts|is not |did not find|outside of/.test(line));
  const cause = first.replace(/^\w+\.\w+: (Error: )?/, '');
  return [cause, obstacle?.replace(/^[\s-]*/, '')]
    .filter(Boolean)
    .join(' ')
    .slice(0, MOST_REPORTED.characters);
}
