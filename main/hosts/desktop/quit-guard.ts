import { app, dialog } from 'electron';
import { msg, sentences, type Words } from '../../core/text/phrase';
import { say, t } from '../speech';

/** Asks before a quit stops agents or jobs in the middle of their work. */
export class QuitGuard {
  isQuitting = false;
  /** The numbers of running agents and jobs. */
  agents = 0;
  jobs = 0;
  #asking: Promise<void> | undefined;
  #isConfirmed = false;

  constructor() {
    app.on('before-quit', (event) => {
      this.isQuitting = this.mayEnd;
      if (this.isQuitting) return;
      event.preventDefault();
      if (!this.#asking) void this.confirm().then((isWanted) => isWanted && app.quit());
    });
  }

  get mayEnd(): boolean {
    return this.#isConfirmed || this.agents + this.jobs === 0;
  }

  /** Whether the app may end. After a yes, nothing holds it back. */
  async confirm(): Promise<boolean> {
    if (this.mayEnd) return (this.isQuitting = true);
    await (this.#asking ??= this.#ask().finally(() => (this.#asking = undefined)));
    return (this.isQuitting = this.#isConfirmed);
  }

  /** For when the system ends the app, and nobody may be there to answer. */
  quitUnasked(): void {
    this.#isConfirmed = true;
    app.quit();
  }

  /** The quit that was confirmed has not come about. */
  withdraw(): void {
    this.#isConfirmed = this.isQuitting = false;
  }

  async #ask(): Promise<void> {
    const { agents, jobs } = this;
    const said = (ofAgents: Words, ofJobs: Words) =>
      say(sentences(agents && ofAgents, jobs && ofJobs));
    const { response } = await dialog.showMessageBox({
      type: 'warning',
      title: t`Quit Coppice`,
      message: said(
        agents === 1 ? msg`An agent is still working.` : msg`${agents} agents are still working.`,
        jobs === 1 ? msg`A background job is running.` : msg`${jobs} background jobs are running.`,
      ),
      detail: said(
        msg`Quitting stops the work. "Continue all" on the board picks it up again.`,
        msg`Quitting ends jobs, except those that were started with --keep.`,
      ),
      buttons: [t`Keep Working`, t`Quit`],
      defaultId: 0,
      cancelId: 0,
    });
    this.#isConfirmed = response === 1;
  }
}
