import { watch } from 'node:fs';
import { basename } from 'node:path';
import type { Dispose, Emitter } from '../../core/emitter';
import { followSnapshots } from '../../engine/api/snapshots';
import type { Home } from '../../platform/config/home';
import { readPreferences } from '../../platform/config/preferences';
import { DEFAULT_PREFERENCES, type Preferences } from '../../platform/config/schema';

/** Also hears of what an editor or another Coppice saves. A broken file changes nothing. */
export function followPreferences(
  home: Home,
  saved: Emitter,
  emit: (preferences: Preferences) => void,
): Promise<Dispose> {
  let latest = DEFAULT_PREFERENCES;
  return new Promise((resolve) => {
    const stop = followSnapshots(
      {
        read: async () => (latest = await readPreferences(home).catch(() => latest)),
        watch(refresh) {
          refresh();
          return [saved.on(refresh), watchSettings(home, refresh)];
        },
      },
      (preferences) => {
        emit(preferences);
        resolve(stop);
      },
    );
  });
}

/** The folder is watched, since a save replaces the file. */
function watchSettings({ root, settingsFile }: Home, changed: () => void): Dispose {
  try {
    const watcher = watch(root, { persistent: false }, (_event, name) => {
      if (name === basename(settingsFile)) changed();
    });
    watcher.on('error', () => watcher.close());
    return () => watcher.close();
  } catch {
    // The system has no watch to spare. The next load of the page reads the file.
    return () => undefined;
  }
}
