import type { Environment } from '../config/home';
import { Helper } from './helper';

const IDLE_MS = 2 * 60_000;

/**
 * The helpers of one workspace. The proxy cannot say which command wants a host, so each running
 * command has a helper to itself. One is kept for a while for the next command.
 */
export class HelperPool {
  readonly #all = new Set<Helper>();
  #idle: { helper: Helper; timer: ReturnType<typeof setTimeout> } | undefined;

  constructor(private readonly cwd: string) {}

  take(environment: Environment): { helper: Helper; isFresh: boolean } {
    const idle = this.#takeIdle();
    if (idle?.isAlive) return { helper: idle, isFresh: false };
    if (idle) void this.discard(idle);
    const helper = new Helper(this.cwd, environment);
    this.#all.add(helper);
    return { helper, isFresh: true };
  }

  giveBack(helper: Helper): void {
    helper.finish();
    if (this.#idle || !this.#all.has(helper)) return void this.discard(helper);
    const timer = setTimeout(() => {
      this.#takeIdle();
      void this.discard(helper);
    }, IDLE_MS);
    this.#idle = { helper, timer: timer.unref() };
  }

  async discard(helper: Helper): Promise<void> {
    await helper.close();
    this.#all.delete(helper);
  }

  async close(): Promise<void> {
    this.#takeIdle();
    await Promise.all([...this.#all].map((helper) => this.discard(helper)));
  }

  #takeIdle(): Helper | undefined {
    const idle = this.#idle;
    this.#idle = undefined;
    clearTimeout(idle?.timer);
    return idle?.helper;
  }
}
