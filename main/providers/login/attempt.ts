import type { Loopback } from '../../core/plugin-host';
import { CoppiceError, msg } from '../../core/text/phrase';
import { listenOnLoopback } from '../../platform/network/loopback';
import { authorize, type Authorization, type Issuer, type Tokens } from './oauth';

const CALLBACK_PATH = '/auth/callback';
const PATIENCE_MINUTES = 15;

/** A sign-in that waits for the browser to come back, or for its address to be pasted. */
export class Attempt {
  /** Settles when the attempt is over, either way. */
  readonly ended: Promise<void>;
  #end: (outcome: Promise<void>) => void = () => undefined;
  #outcome: Promise<void> | undefined;

  private constructor(
    private readonly listener: Loopback | undefined,
    private readonly authorization: Authorization,
    private readonly keep: (tokens: Tokens) => Promise<void>,
  ) {
    this.ended = new Promise((resolve) => (this.#end = resolve));
    const giveUp = () => this.cancel(msg`Nobody signed in within ${PATIENCE_MINUTES} minutes.`);
    const timer = setTimeout(giveUp, PATIENCE_MINUTES * 60_000);
    const clear = () => clearTimeout(timer);
    this.ended.then(clear, clear);
    listener?.answer(async (address) => {
      if (!address.startsWith(`${CALLBACK_PATH}?`)) return [404, 'Not found.'];
      await this.complete(address);
      return [200, 'You are signed in. Close this tab, and go back to Coppice.'];
    });
  }

  static async open(issuer: Issuer, port: number, keep: (tokens: Tokens) => Promise<void>) {
    // If the port is taken, pasting still works.
    const listener = await listenOnLoopback(port).catch(() => undefined);
    const redirect = `http://localhost:${listener?.port ?? port}${CALLBACK_PATH}`;
    return new Attempt(listener, await authorize(issuer, redirect), keep);
  }

  get url(): string {
    return this.authorization.url;
  }

  get isListening(): boolean {
    return this.listener !== undefined;
  }

  /** An address that is not this attempt's is refused, and leaves the attempt open. */
  async complete(address: string): Promise<void> {
    const query = new URLSearchParams(/\?([^#"'\s]*)/.exec(address)?.[1]);
    const [code, refusal] = [
      query.get('code'),
      query.get('error_description') ?? query.get('error'),
    ];
    if (!code && !refusal)
      throw CoppiceError.usage`That holds no code. Paste the whole address that the browser ends on, which starts with http://localhost.`;
    if (query.get('state') !== this.authorization.state)
      throw CoppiceError.usage`That address is cut short, or is from an earlier sign-in.`;
    return this.#finish(async () => {
      if (!code) throw CoppiceError.failed`ChatGPT did not sign you in: ${refusal}`;
      await this.keep(await this.authorization.redeem(code));
    });
  }

  cancel(reason = msg`The sign-in was cancelled.`): void {
    void this.#finish(() => Promise.reject(new CoppiceError('failed', reason)));
  }

  /** Only the first ending counts, since a code can be redeemed once. */
  #finish(ending: () => Promise<void>): Promise<void> {
    if (!this.#outcome) {
      this.listener?.close();
      this.#end((this.#outcome = ending()));
    }
    return this.#outcome;
  }
}
