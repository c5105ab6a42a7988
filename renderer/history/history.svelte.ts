import { createContext } from 'svelte';
import type { Focus, SessionSummary } from '../backend/contract';
import type { Finding } from '../conversation/session.svelte';
import { t } from '../locale';
import type { Overview } from '../projects/overview.svelte';
import type { Services } from '../ui/services';

export type SessionAction = 'rename' | 'archive' | 'unarchive' | 'export' | 'delete';

interface HistoryHooks {
  overview: Overview;
  shownId(): string | undefined;
  open(sessionId: string, finding?: Finding): void;
  openBeside(sessionId: string): void;
  /** Opens the action's dialog. */
  ask(action: 'rename' | 'delete', session: SessionSummary): void;
}

/** What can be done with a session as a whole, from wherever it is asked for. */
export class History {
  /** The words of the search outlast its dialog, so that another result can be tried. */
  words = $state('');

  constructor(
    private readonly services: Services,
    private readonly hooks: HistoryHooks,
  ) {}

  get overview(): Overview {
    return this.hooks.overview;
  }

  get shown(): SessionSummary | undefined {
    return this.overview.session(this.hooks.shownId() ?? '');
  }

  search(words?: string): void {
    if (words) this.words = words;
    this.services.openScreen('search');
  }

  /** Opens even a session that is too old to be listed, or whose project is not listed. */
  async open(sessionId: string, finding?: Finding): Promise<void> {
    await this.services.backend.call('history/bringUp', { sessionId });
    this.hooks.open(sessionId, finding);
  }

  openBeside(sessionId: string): void {
    this.hooks.openBeside(sessionId);
  }

  /** Opens the session as `coppice -r ID` would have, with the other flags of that command. */
  async resume(sessionId: string, resuming: NonNullable<Focus['resuming']>): Promise<void> {
    await this.services.backend.call('session/start', { ...resuming, resume: sessionId });
    await this.open(sessionId);
  }

  async perform(action: SessionAction, sessionId: string): Promise<void> {
    const session = this.overview.session(sessionId);
    if (!session?.hasStarted && !session?.holdsRestore) throw new Error(t.history.notStarted);
    if (action === 'rename' || action === 'delete') this.hooks.ask(action, session);
    else if (action === 'export') await this.#export(sessionId);
    else {
      const archived = action === 'archive';
      await this.services.backend.call('history/archive', { sessionId, archived });
    }
  }

  async #export(sessionId: string): Promise<void> {
    const { backend, shell } = this.services;
    const { fileName, head, parts } = await backend.call('history/export', { sessionId });
    // A browser may keep these on disk, where one long string would have to fit its memory.
    const pieces = [new Blob([head])];
    for (const part of parts)
      pieces.push(new Blob([await backend.call('history/exportPart', { sessionId, ...part })]));
    shell.save(fileName, new Blob(pieces, { type: 'text/markdown' }));
  }
}

export const [useHistory, provideHistory] = createContext<History>();
