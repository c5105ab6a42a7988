// The session behind each handle, for the engine's own plugins. The plugin API does not give it away.
import type { SessionHandle } from '../../core/session-handle';
import type { AgentSession } from './agent-session';

const sessions = new WeakMap<SessionHandle, AgentSession>();

export function standBehind(handle: SessionHandle, session: AgentSession): void {
  sessions.set(handle, session);
}

export function sessionBehind(handle: SessionHandle): AgentSession {
  const session = sessions.get(handle);
  if (!session) throw new Error('That is no session of this engine.');
  return session;
}
