import type { Command, CommandResult, Screen } from '../../core/commands';
import type { PluginApi } from '../../core/plugin';
import type { Words } from '../../core/text/phrase';
import { loadConfiguration, type Configuration } from '../../platform/config/configuration';
import type { AgentFactory } from '../session/agent';
import type { Overview } from '../session/overview';
import type { Session, SessionPart, Sessions } from '../session/session';
import { configurationOf, type EngineContext } from '../workspace/context';
import type { Projects } from '../workspace/projects';
import type { Workspace } from '../workspace/workspace';
import type { Routes } from './routes';

/** What the engine gives a feature. Other features come as further arguments. */
export interface EngineApi extends EngineContext {
  projects: Projects;
  sessions: Sessions;
  overview: Overview;
  /** Tells each feature. */
  settingsSaved(): Promise<void>;
  /** Has each feature settle what a crash has left in the project. `folder` is any folder of it. */
  settleSteps(projectId: string, folder: string): Promise<void>;
}

/** The ways in which a feature takes part in the engine's work, in the order of `compose.ts`. */
export interface Feature extends Routes {
  name: string;
  /** Its tools, slash commands and hooks. It cannot be replaced or turned off. */
  plugin?: (api: PluginApi, workspace: Workspace) => void;
  /** The agents that can stand behind a session, by the name in its log's header. */
  agents?: Record<string, AgentFactory>;
  /** For any other name. A new session is refused one that is unknown; an earlier one must open. */
  loadAgent?: (name: string, workspace: Workspace, isNew: boolean) => Promise<AgentFactory>;
  /** For each session that comes into memory. */
  part?(session: Session): SessionPart | undefined;
  /** May hold a run back, or refuse it. Before a long wait it calls `keep`, which saves the message. */
  beforeRun?(workspace: Workspace, signal: AbortSignal, keep: () => Promise<void>): Promise<void>;
  /** The user has saved a setting from the window. */
  settingsSaved?(): Promise<void> | void;
  /** Must not wait for a step that is in good hands. */
  settleSteps?(projectId: string, folder: string): Promise<unknown>;
  /** Before the sessions close, in reverse order: from here on it wakes no agent. */
  stop?(): Promise<void>;
  /** While the sessions close. */
  close?(): Promise<void>;
}

export function saying(text: Words): CommandResult {
  return { view: { type: 'text', text } };
}

/** A command that only has the window open a screen. */
export function opening(screen: Screen, name: string, description: Words): Command {
  return { name, description, run: () => ({ action: { type: 'open', screen } }) };
}

/** Freshly read: the user's settings, and those of the session's or the folder's project. */
export async function configurationFor(
  { sessionId, folder }: { sessionId?: string; folder?: string },
  engine: EngineApi,
): Promise<Configuration> {
  const { home, environment, sessions, projects } = engine;
  if (sessionId) return (await sessions.get(sessionId)).workspace.reloadConfiguration();
  if (!folder) return loadConfiguration(home, environment);
  const { id, folder: cwd } = await projects.identify(folder);
  return configurationOf(engine, id, cwd);
}

export function refreshWatchedSessions({ sessions }: EngineApi): void {
  for (const session of sessions.loaded.values()) {
    if (session.events.size > 0) void session.refreshModel();
  }
}
