// The user's part of a sign-in: their browser goes out, and comes back to a loopback address.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { ExperimentalApi, Loopback, PluginHost, SessionHandle } from '../../core/plugin';
import { msg, PhrasedError } from '../../core/text/phrase';
import { clip } from './text';

interface Asking {
  name: string;
  session: SessionHandle;
  host: PluginHost;
  signal: AbortSignal;
}

const PATIENCE_MS = 10 * 60_000;

export class BrowserSignIn {
  readonly state = randomBytes(24).toString('base64url');
  readonly #returned = new AbortController();
  #answer: URLSearchParams | undefined;

  private constructor(readonly listener: Loopback) {
    listener.answer((address) => {
      const answer = this.#answerIn(address);
      if (!answer) return [404, 'This is not the sign-in that Coppice waits for.'];
      this.#answer = answer;
      this.#returned.abort();
      return [200, 'You can close this page and go back to Coppice.'];
    });
  }

  /** On another port if that one is taken, unless it is `fixed`. */
  static async listen(api: ExperimentalApi, port = 0, fixed = false): Promise<BrowserSignIn> {
    try {
      return new BrowserSignIn(await api.listenOnLoopback(port));
    } catch (error) {
      if (port !== 0 && !fixed) return BrowserSignIn.listen(api);
      throw new PhrasedError(msg`The sign-in needs port ${port}, which is not free.`, {
        cause: error,
      });
    }
  }

  get redirectUrl(): string {
    return `http://127.0.0.1:${this.listener.port}/callback`;
  }

  /** `undefined` if the user gives up, or is not there. */
  async codeFrom(address: URL, { name, session, host, signal }: Asking) {
    if (!/^https?:$/.test(address.protocol))
      throw new PhrasedError(
        msg`Its sign-in page is not a web address: ${clip(address.href, 200)}`,
      );
    // A headless run answers at once, before this comes about.
    const opening = setImmediate(openInBrowser, address.href, host);
    const pasted = await session.ui
      .input({
        title: msg`Sign in to ${name}`,
        text: msg`Go on in your browser. If it has not opened, go to:\n\n${address.href}\n\nIf the browser is on another machine, paste the address that it ends at.`,
        placeholder: `${this.redirectUrl}?code=…`,
        signal: AbortSignal.any([signal, this.#returned.signal, AbortSignal.timeout(PATIENCE_MS)]),
      })
      .finally(() => clearImmediate(opening));
    const answer = this.#answer ?? this.#answerIn(pasted ?? '');
    if (!answer && pasted?.trim())
      throw new PhrasedError(msg`That address is not from this sign-in.`);
    const refusal = answer?.get('error_description') ?? answer?.get('error');
    if (refusal) throw new PhrasedError(msg`The sign-in was refused: ${clip(refusal, 300)}`);
    return answer?.get('code') ?? undefined;
  }

  #answerIn(address: string): URLSearchParams | undefined {
    const answer = new URLSearchParams(/\?([^#\s]*)/.exec(address)?.[1]);
    return answer.get('state') === this.state ? answer : undefined;
  }
}

function openInBrowser(address: string, host: PluginHost): void {
  const env = host.environment();
  const openers: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: ['open'],
    win32: ['rundll32', 'url.dll,FileProtocolHandler'],
  };
  const [program = 'xdg-open', ...args] = env.BROWSER
    ? [env.BROWSER]
    : (openers[process.platform] ?? []);
  const options = { env, cwd: host.folders.user, detached: true, stdio: 'ignore' } as const;
  // If it fails, the user has the address on the screen.
  spawn(program, [...args, address], options)
    .on('error', () => undefined)
    .unref();
}
