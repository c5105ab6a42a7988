import { app, dialog, type BrowserWindow } from 'electron';
import type { OverviewEvent } from '../../engine/contract';
import { strings } from './strings';

/** Asks before a quit, or a closing window, stops agents or jobs in the middle of their work. */
export class QuitGuard {
  readonly #working = new Set<string>();
  #jobs = 0;
  #isAsking = false;
  #isConfirmed = false;

  constructor() {
    app.on('before-quit', (event) => {
      if (this.#mayEnd) return;
      event.preventDefault();
      void this.#ask();
    });
  }

  follow(event: OverviewEvent): void {
    if (event.type === 'session_gone') this.#working.delete(event.sessionId);
    for (const { id, runningSince } of 'sessions' in event ? event.sessions : []) {
      if (runningSince !== null) this.#working.add(id);
      else this.#working.delete(id);
    }
  }

  countJobs(count: number): void {
    this.#jobs = count;
  }

  guard(window: BrowserWindow, platform = process.platform): BrowserWindow {
    return window.on('close', (event) => {
      if (this.#mayEnd) return;
      event.preventDefault();
      // There the app outlives its window, whose page is still needed for notifications.
      if (platform === 'darwin') window.hide();
      else void this.#ask();
    });
  }

  get #mayEnd(): boolean {
    return this.#isConfirmed || this.#working.size + this.#jobs === 0;
  }

  async #ask(): Promise<void> {
    if (this.#isAsking) return;
    this.#isAsking = true;
    const [agents, jobs] = [this.#working.size, this.#jobs];
    const said = (...parts: (string | 0)[]) => parts.filter(Boolean).join(' ');
    const { response } = await dialog
      .showMessageBox({
        type: 'warning',
        message: said(agents && strings.agentsAtWork(agents), jobs && strings.jobsRunning(jobs)),
        detail: said(agents && strings.quitStopsThem, jobs && strings.quitEndsJobs),
        buttons: [strings.keepWorking, strings.quit],
        defaultId: 0,
        cancelId: 0,
      })
      .finally(() => (this.#isAsking = false));
    this.#isConfirmed = response === 1;
    if (this.#isConfirmed) app.quit();
  }
}
