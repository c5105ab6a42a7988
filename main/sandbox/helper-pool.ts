import type { Environment } from '../config/home';
import { Helper } from './helper';
import type { SpareHelpers } from './spare-helpers';

/**
 * The helpers that one workspace is using. The proxy cannot say which command wants a host, so each
 * running command has a helper to itself.
 */
export class HelperPool {
  /** With the kind of each. */
  readonly #inUse = new Map<Helper, string>();

  constructor(
    private readonly cwd: string,
    private readonly spares: SpareHelpers,
  ) {}

  /** A helper goes on only to commands with the same environment and `terms`. */
  take(environment: Environment, terms: unknown): { helper: Helper; isFresh: boolean } {
    const kind = JSON.stringify([environment, terms]);
    const spare = this.spares.take(kind);
    const helper = spare ?? new Helper(this.cwd, environment);
    this.#inUse.set(helper, kind);
    return { helper, isFresh: !spare };
  }

  giveBack(helper: Helper): void {
    helper.finish();
    const kind = this.#inUse.get(helper);
    if (kind === undefined) return void helper.close();
    this.#inUse.delete(helper);
    this.spares.keep(helper, kind, this);
  }

  async discard(helper: Helper): Promise<void> {
    this.#inUse.delete(helper);
    await helper.close();
  }

  async close(): Promise<void> {
    const inUse = [...this.#inUse.keys()].map((helper) => this.discard(helper));
    await Promise.all([this.spares.closeThoseOf(this), ...inUse]);
  }
}
