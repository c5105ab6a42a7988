import type { SessionSummary } from '../backend/contract';
import type { Shell } from '../backend/shell';
import { t } from '../locale';
import { isBusy } from '../projects/overview.svelte';
import { Stored } from '../ui/stored.svelte';

const MOST_REMEMBERED = 200;
const LONGEST_BODY = 200;

/** The agents that have finished, or come to need the user, while nobody was looking at them. */
export class Attention {
  readonly #unseen = new Stored<string[]>('unseen', []);
  /** The approval that each working agent waits for, or `null`. */
  readonly #atWork = new Map<string, string | null>();

  constructor(
    private readonly shell: Shell,
    /** What the user has before their eyes: a session's id, the board, or nothing of ours. */
    private readonly inView: () => string | undefined,
  ) {}

  isUnseen(sessionId: string): boolean {
    return this.#unseen.value.includes(sessionId);
  }

  see(sessionId: string): void {
    if (this.isUnseen(sessionId))
      this.#unseen.value = this.#unseen.value.filter((id) => id !== sessionId);
  }

  follow(session: SessionSummary, machineName?: string): void {
    const { id, status, approval } = session;
    const before = this.#atWork.get(id);
    if (isBusy(session)) this.#atWork.set(id, approval?.id ?? null);
    else this.#atWork.delete(id);

    if (status === 'working' || status === 'idle' || status === 'elsewhere') return this.see(id);
    const isFromJob = approval !== null && session.runningSince === null;
    const isNews = (before !== undefined || isFromJob) && before !== approval?.id;
    if (!isNews || this.inView() === id) return;
    const others = this.#unseen.value.filter((each) => each !== id);
    this.#unseen.value = [...others, id].slice(-MOST_REMEMBERED);
    if (this.inView() === 'board') return;
    const detail = approval?.summary ?? session.problem;
    const what = session.hasPlan ? t.board.hasPlan : t.status[status];
    const body = (detail ? `${what}: ${detail}` : what).slice(0, LONGEST_BODY);
    const title = machineName ? t.board.onMachine(session.title, machineName) : session.title;
    this.shell.notify({ sessionId: id, title, body });
  }
}
