import type { ConsoleMessage, Page, Request } from 'playwright-core';
import { Emitter, type Dispose } from '../../core/emitter';
import { followSnapshots } from '../../engine/api/snapshots';
import type { LogEntry } from './contract';
import { withFileAddresses } from './file-pages';

const MOST_ENTRIES = 300;
const LONGEST_ENTRY = 2000;
const TELL_EVERY_MS = 200;
/** The request is logged with more than the console says of it. */
const ABOUT_A_REQUEST = /^Failed to load resource:/;
const LEVELS: Record<string, LogEntry['level']> = {
  error: 'error',
  assert: 'error',
  warning: 'warning',
};

export const isProblem = ({ level }: LogEntry) => level === 'error' || level === 'request';

/** A page's console, with its uncaught errors and failed requests. */
export class PageLog {
  readonly changed = new Emitter();
  /** The number of the latest entry. */
  latest = 0;
  #entries: LogEntry[] = [];

  /** Since the page was last loaded. */
  get current(): LogEntry[] {
    return this.#entries.slice(this.#entries.findLastIndex(({ level }) => level === 'load') + 1);
  }

  after(number: number): LogEntry[] {
    return this.#entries.filter((entry) => entry.number > number);
  }

  listenTo(page: Page, reasonFor: (request: Request) => string): void {
    page.on('console', (message) => {
      // Run from its source, Electron warns about each page as if that were the app's own.
      const isElectrons = message.location().url.startsWith('node:electron/');
      if (isElectrons || ABOUT_A_REQUEST.test(message.text())) return;
      this.add(LEVELS[message.type()] ?? 'log', message.text(), sourceOf(message));
    });
    page.on('pageerror', ({ stack, message }) =>
      this.add('error', `Uncaught ${stack?.includes(message) ? stack : message}`),
    );
    const failed = (request: Request, reason: string) => {
      // The browser asks for this one by itself.
      if (!request.url().endsWith('/favicon.ico'))
        this.add('request', `${request.method()} ${request.url().slice(0, 300)}: ${reason}`);
    };
    page.on('requestfailed', (request) => {
      if (!wasGivenUp(request)) failed(request, reasonFor(request));
    });
    page.on('response', (response) => {
      if (response.status() >= 400)
        failed(response.request(), `${response.status()} ${response.statusText()}`.trim());
    });
  }

  add(level: LogEntry['level'], whole: string, source?: string): void {
    const text = withFileAddresses(whole.slice(0, LONGEST_ENTRY)).toWellFormed();
    const last = this.#entries.at(-1);
    const isRepeated = last?.text === text && last.level === level && last.source === source;
    if (isRepeated) this.#entries.pop();
    const times = isRepeated ? last.times + 1 : 1;
    this.#entries.push({ number: ++this.latest, level, text, source, times });
    if (this.#entries.length > MOST_ENTRIES) {
      // Chatter gives way first, so that it cannot push an error out.
      const chatter = this.#entries.findIndex((entry) => entry.level === 'log');
      this.#entries.splice(chatter >= 0 && chatter < MOST_ENTRIES / 2 ? chatter : 0, 1);
    }
    this.changed.emit();
  }

  clear(): void {
    this.#entries = [];
    this.changed.emit();
  }

  follow(emit: (event: { entries: LogEntry[] }) => void): Dispose {
    const watch = (refresh: () => void) => (refresh(), [this.changed.on(refresh)]);
    const read = () => ({ entries: [...this.#entries] });
    return followSnapshots({ settleMs: TELL_EVERY_MS, read, watch }, emit);
  }
}

/** By the page itself, or by leaving it. */
export function wasGivenUp(request: Request): boolean {
  return request.failure()?.errorText === 'net::ERR_ABORTED';
}

function sourceOf(message: ConsoleMessage): string | undefined {
  const { url, lineNumber } = message.location();
  const path =
    /^https?:/.test(url) && URL.parse(url)?.pathname.slice(-200).replace(/\/$/, '/(index)');
  return path ? `${path}:${lineNumber + 1}` : undefined;
}
