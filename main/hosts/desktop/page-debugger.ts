// Lets Playwright drive one page through Electron's own debugger, so that no port is opened and no
// other page, least of all the window's, can be reached.
import type { WebContents } from 'electron';
import type { ConnectOverCDPTransport } from 'playwright-core';
import type { JsonObject } from '../../core/json';
import { messageOf } from '../../core/text/phrase';

interface Command {
  id: number;
  method: string;
  params?: JsonObject;
  sessionId?: string;
}

/** Sessions that a browser would make. The two on the page share Electron's one. */
const [BROWSER, PAGE, PAGE_AGAIN] = ['browser', 'page', 'page-again'];

export class PageDebugger implements ConnectOverCDPTransport {
  onmessage?: (message: object) => void;
  onclose?: (reason?: string) => void;

  /** `pass` sends a command to the page, and `end` closes it. */
  constructor(
    private readonly contents: WebContents,
    private readonly pass: (method: string, params?: JsonObject) => Promise<unknown>,
    private readonly end: () => void,
  ) {
    contents.debugger.attach();
    contents.debugger.on('message', (_event, method, params: unknown, child) => {
      for (const sessionId of child ? [child] : [PAGE, PAGE_AGAIN]) {
        // Playwright would take on each frame and worker twice.
        if (sessionId !== PAGE_AGAIN || !method.startsWith('Target.'))
          this.#deliver({ sessionId, method, params });
      }
    });
    contents.once('destroyed', () => this.onclose?.());
  }

  send(message: object): void {
    const { id, sessionId } = message as Command;
    this.#answer(message as Command).then(
      (result) => this.#deliver({ id, sessionId, result }),
      (error: unknown) => this.#deliver({ id, sessionId, error: { message: messageOf(error) } }),
    );
  }

  close(): void {
    this.end();
  }

  /**
   * Chromium tells of a new frame before it has paused that. An answer from within the event would
   * resume it too early, and so leave it paused for good.
   */
  #deliver(message: object): void {
    setImmediate(() => this.onmessage?.(message));
  }

  async #answer({ method, params, sessionId = BROWSER }: Command): Promise<unknown> {
    if (sessionId === PAGE || sessionId === PAGE_AGAIN) return this.pass(method, params);
    if (sessionId !== BROWSER) return this.contents.debugger.sendCommand(method, params, sessionId);
    if (method === 'Browser.getVersion' || method === 'Target.getTargetInfo')
      return this.pass(method);
    if (method === 'Target.attachToBrowserTarget') return { sessionId: BROWSER };
    if (method === 'Target.attachToTarget') return { sessionId: PAGE_AGAIN };
    if (method !== 'Target.setAutoAttach') throw new Error(`${method} is not for a single page.`);
    const { targetInfo } = (await this.pass('Target.getTargetInfo')) as { targetInfo: object };
    this.#deliver({
      method: 'Target.attachedToTarget',
      params: {
        sessionId: PAGE,
        targetInfo: { ...targetInfo, type: 'page' },
        waitingForDebugger: false,
      },
    });
    return {};
  }
}
