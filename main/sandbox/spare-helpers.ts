import type { Helper } from './helper';

const IDLE_MS = 2 * 60_000;
const MOST_SPARES = 3;

interface Spare {
  helper: Helper;
  /** Only a command of the same kind may have it. */
  kind: string;
  /** The pool that used it last, and ends it when it closes. */
  owner: object;
  timer: ReturnType<typeof setTimeout>;
}

/** The helpers that wait for another command. Each is a process, so an engine keeps few. */
export class SpareHelpers {
  /** Oldest first. */
  #spares: Spare[] = [];
  readonly #closing = new Set<Promise<void>>();

  keep(helper: Helper, kind: string, owner: object): void {
    const timer = setTimeout(() => void this.#close((each) => each.helper === helper), IDLE_MS);
    this.#spares.push({ helper, kind, owner, timer: timer.unref() });
    const surplus = this.#spares.slice(0, -MOST_SPARES);
    void this.#close((each) => surplus.includes(each));
  }

  take(kind: string): Helper | undefined {
    void this.#close(({ helper }) => !helper.isAlive);
    const latest = this.#spares.findLast((each) => each.kind === kind);
    return this.#remove((each) => each === latest)[0];
  }

  closeThoseOf(owner: object): Promise<unknown> {
    return this.#close((each) => each.owner === owner);
  }

  #close(isMeant: (spare: Spare) => boolean): Promise<unknown> {
    for (const helper of this.#remove(isMeant)) {
      const closing = helper.close().finally(() => this.#closing.delete(closing));
      this.#closing.add(closing);
    }
    return Promise.all(this.#closing);
  }

  #remove(isMeant: (spare: Spare) => boolean): Helper[] {
    const meant = this.#spares.filter(isMeant);
    this.#spares = this.#spares.filter((each) => !meant.includes(each));
    for (const { timer } of meant) clearTimeout(timer);
    return meant.map(({ helper }) => helper);
  }
}
