import type { Rectangle } from 'electron';
import Store from 'electron-store';

interface Saved {
  window?: { bounds: Rectangle; maximized: boolean };
  recentProjects?: string[];
}

export type DesktopStore = Store<Saved>;

const MOST_RECENT_PROJECTS = 10;

/** `desktop.json` holds only conveniences, so a damaged one is started afresh. */
export function openStore(homeFolder: string): DesktopStore {
  return new Store<Saved>({ name: 'desktop', cwd: homeFolder, clearInvalidConfig: true });
}

export function rememberProject(store: DesktopStore, folder: string): void {
  const others = store.get('recentProjects', []).filter((each) => each !== folder);
  store.set('recentProjects', [folder, ...others].slice(0, MOST_RECENT_PROJECTS));
}
