// Where other agents keep what can be imported.
import { join } from 'node:path';
import type { Environment, Home } from '../../platform/config/home';

export function placesOf(home: Home, environment: Environment, platform = process.platform) {
  const { userFolder, claudeFolder, codexFolder } = home;
  const applications =
    platform === 'win32'
      ? environment.APPDATA || join(userFolder, 'AppData', 'Roaming')
      : platform === 'darwin'
        ? join(userFolder, 'Library', 'Application Support')
        : environment.XDG_CONFIG_HOME || join(userFolder, '.config');
  return {
    claudeState: join(
      environment.CLAUDE_CONFIG_DIR?.trim() ? claudeFolder : userFolder,
      '.claude.json',
    ),
    claudeSessions: join(claudeFolder, 'projects'),
    claudeDesktop: join(applications, 'Claude', 'claude_desktop_config.json'),
    codexSettings: join(codexFolder, 'config.toml'),
    codexSessions: join(codexFolder, 'sessions'),
    codexArchive: join(codexFolder, 'archived_sessions'),
    codexTitles: join(codexFolder, 'session_index.jsonl'),
    cursor: join(userFolder, '.cursor', 'mcp.json'),
  };
}

export type ImportPlaces = ReturnType<typeof placesOf>;
