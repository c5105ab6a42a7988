import type { AgentSummary } from '../backend/contract';
import type { Shell } from '../backend/shell';
import { t } from '../locale';
import { isBusy } from '../projects/overview.svelte';
import { Stored } from '../ui/stored.svelte';
import { problemOf } from './step';

const MOST_REMEMBERED = 200;
const LONGEST_BODY = 200;

/** The agents that have finished, or come to need the user, while nobody was looking at them. */
export class Attention {
  readonly #unseen = new Stored<string[]>('unseen', []);
  /** How each agent stood when it was last heard of. */
  readonly #last = new Map<string, { what: string; wasAtWork: boolean; state: string }>();

  constructor(
    private readonly shell: Shell,
    /** What the user has before their eyes: the ids of sessions, or `board`. */
    private readonly inView: () => string[],
  ) {}

  isUnseen(sessionId: string): boolean {
    return this.#unseen.value.includes(sessionId);
  }

  see(sessionId: string): void {
    if (this.isUnseen(sessionId))
      this.#unseen.value = this.#unseen.value.filter((id) => id !== sessionId);
  }

  follow(session: AgentSummary, machineName?: string): void {
    const { id, approval, question, standing } = session;
    const { state, column, label, card } = standing;
    if (state === 'loading') return;
    const [before, what] = [this.#last.get(id), `${state} ${(approval ?? question)?.id}`];
    this.#last.set(id, { what, state, wasAtWork: column === 'working' || isBusy(session) });
    const isStopped = session.status === 'idle' && column === 'ready';
    if (column === 'working' || column === null || isStopped) return this.see(id);

    const isNews = before && before.what !== what && (before.wasAtWork || column === 'needs_you');
    if (!isNews || card === null || this.inView().includes(id)) return;
    const others = this.#unseen.value.filter((each) => each !== id);
    // A landing that went well leaves nothing to look at.
    const isSettled = before.state === 'landing' && column !== 'needs_you';
    if (!isSettled) this.#unseen.value = [...others, id].slice(-MOST_REMEMBERED);
    if (this.inView().includes('board')) return;
    const detail = approval?.summary ?? question?.text ?? problemOf(session);

    const body = (detail ? `${label}: ${detail}` : label).slice(0, LONGEST_BODY);
    const title = machineName ? t.board.onMachine(session.title, machineName) : session.title;
    this.shell.notify({ sessionId: id, title, body });
  }
}
