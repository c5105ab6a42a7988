import { startParams, type StartChoices } from '../agents/choices';
import type { Backend } from '../backend/backend.svelte';
import type { SendResult, SessionSummary } from '../backend/contract';
import type { Draft } from '../composer/draft.svelte';
import { Stored } from '../ui/stored.svelte';
import { isBusy, type Overview } from './overview.svelte';

interface Unstarted {
  projectId: string;
  cwd: string;
  choices?: StartChoices;
  /** The session's first message, which the engine has been given but may not have logged. */
  sent?: string;
}

/**
 * A session has no file until its first message, so it ends with the engine. This remembers enough
 * of each to make another in its place, for the text that was meant for it.
 */
export class Unsent {
  readonly #sessions: Stored<Record<string, Unstarted>>;
  readonly #inFlight = new Set<string>();

  constructor(
    private readonly backend: Backend,
    private readonly overview: Overview,
    private readonly draftOf: (sessionId: string) => Draft,
    storageSuffix: string,
  ) {
    this.#sessions = new Stored(`unstarted${storageSuffix}`, {});
  }

  /** Keeps the text safe while it waits for a worktree's set-up. After a failure it is a draft. */
  async sendFirst(sessionId: string, session: Unstarted & { sent: string }): Promise<SendResult> {
    this.#set(sessionId, session);
    this.#inFlight.add(sessionId);
    try {
      const result = await this.backend.call('session/send', { sessionId, text: session.sent });
      if (result.outcome === 'command') this.forgetSent(sessionId);
      return result;
    } finally {
      this.#inFlight.delete(sessionId);
      const summary = this.overview.session(sessionId);
      if (summary) this.follow(summary);
    }
  }

  /** The engine is about to hand the first message back itself. */
  forgetSent(sessionId: string): void {
    const known = this.#sessions.value[sessionId];
    if (known?.sent) this.#set(sessionId, { ...known, sent: undefined });
  }

  follow(session: SessionSummary): void {
    const { id, projectId, cwd, hasStarted, agent } = session;
    const known = this.#sessions.value[id];
    if (hasStarted) return known && this.#set(id, undefined);
    if (!known) return this.#set(id, { projectId, cwd, ...(agent && { choices: { agent } }) });
    if (!isBusy(session) && !this.#inFlight.has(id)) this.#backToDraft(id);
  }

  /** Returns the id of each new session by that of the lost one. */
  async recover(report: (error: unknown) => void): Promise<Map<string, string>> {
    const replaced = new Map<string, string>();
    for (const [id, { projectId, cwd, choices }] of Object.entries(this.#sessions.value)) {
      const project = this.overview.project(projectId);
      if (this.overview.session(id)) continue;
      this.#backToDraft(id);
      if (this.draftOf(id).isEmpty) this.#set(id, undefined);
      if (this.draftOf(id).isEmpty || !project) continue;
      const start = (folder: string) =>
        this.backend.call('session/start', { folder, ...startParams(choices) });
      try {
        const { sessionId } = await start(cwd).catch((error: unknown) => {
          // The text is only put in a composer, and the user is told that its worktree is gone.
          report(error);
          return start(project.folder);
        });
        this.draftOf(sessionId).restore([this.draftOf(id).take()]);
        this.#set(id, undefined);
        replaced.set(id, sessionId);
      } catch (error) {
        report(error);
      }
    }
    return replaced;
  }

  #backToDraft(sessionId: string): void {
    const text = this.#sessions.value[sessionId]?.sent;
    if (text) this.draftOf(sessionId).restore([{ text, images: [] }]);
    this.forgetSent(sessionId);
  }

  #set(sessionId: string, session: Unstarted | undefined): void {
    const others = Object.entries(this.#sessions.value).filter(([id]) => id !== sessionId);
    this.#sessions.value = {
      ...Object.fromEntries(others),
      ...(session && { [sessionId]: session }),
    };
  }
}
