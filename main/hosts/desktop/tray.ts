import { app, Menu, Tray } from 'electron';
import type { Standing } from '../../features/board/contract';
import { packagePath } from '../../platform/package-path';
import { t } from '../speech';

/** Shows that agents go on while the window is closed, and is the way back to them. */
export class TrayIcon {
  #standings: Standing[] = [];
  #isSharing = false;
  #tray: Tray | undefined;
  #shownSummary: string | undefined;

  constructor(private readonly open: () => void) {}

  followAgents(standings: Standing[]): void {
    this.#standings = standings;
    this.describe();
  }

  followSharing(isOn: boolean): void {
    this.#isSharing = isOn;
    this.describe();
  }

  show(): void {
    // macOS colours an image whose name ends in Template to suit the menu bar.
    const image = process.platform === 'darwin' ? 'trayTemplate.png' : 'tray.png';
    this.#tray ??= new Tray(packagePath(`resources/${image}`)).on('click', () => {
      // On macOS a click opens the menu.
      if (process.platform !== 'darwin') this.open();
    });
    this.describe();
  }

  hide(): void {
    // On Linux a destroyed icon stays shown, and no later one answers (electron/electron#49517).
    if (process.platform === 'linux') return;
    this.#tray?.destroy();
    this.#tray = this.#shownSummary = undefined;
  }

  describe(): void {
    if (!this.#tray) return;
    const working = this.#standings.filter(({ column }) => column === 'working').length;
    const waiting = this.#standings.filter(
      ({ column, card }) => column === 'needs_you' && card === 'own',
    ).length;
    const counts = [working && t`${working} working`, waiting && t`${waiting} waiting for you`];
    const agents = counts.filter(Boolean).join(t`, `) || t`No agent is working`;
    const summary = this.#isSharing ? `${agents} · ${t`Sharing is on`}` : agents;
    if (summary === this.#shownSummary) return;
    this.#shownSummary = summary;
    this.#tray.setToolTip(`Coppice: ${summary}`);
    this.#tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: summary, enabled: false },
        { label: t`Show Coppice`, click: () => this.open() },
        { type: 'separator' },
        { label: t`Quit`, click: () => app.quit() },
      ]),
    );
  }
}
