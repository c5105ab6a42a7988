import { app, dialog, type BrowserWindow } from 'electron';
import type { OverviewEvent } from '../../engine/contract';
import { strings } from './strings';

/** Asks before a quit, or a closing window, stops agents in the middle of their work. */
export class QuitGuard {
  readonly #working = new Set<string>();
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
    for (const { id, status } of 'sessions' in event ? event.sessions : []) {
      if (status === 'working' || status === 'approval') this.#working.add(id);
      else this.#working.delete(id);
    }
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
    return this.#isConfirmed || this.#working.size === 0;
  }

  async #ask(): Promise<void> {
    if (this.#isAsking) return;
    this.#isAsking = true;
    const { response } = await dialog
      .showMessageBox({
        type: 'warning',
        message: strings.agentsAtWork(this.#working.size),
        detail: strings.quitStopsThem,
        buttons: [strings.keepWorking, strings.quit],
        defaultId: 0,
        cancelId: 0,
      })
      .finally(() => (this.#isAsking = false));
    this.#isConfirmed = response === 1;
    if (this.#isConfirmed) app.quit();
  }
}
