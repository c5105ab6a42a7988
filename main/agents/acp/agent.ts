import { missingAgent, type Agent } from '../../engine/session/agent';
import type { Session } from '../../engine/session/session';
import type { AgentEntry } from '../catalogue';

export function acpAgent(
  _session: Session,
  { name, title }: Pick<AgentEntry, 'name' | 'title'>,
): Agent {
  const state = {
    name,
    title,
    kind: 'acp' as const,
    options: [],
    takesImages: false,
    obstacle: null,
  };
  return { ...missingAgent(name), hosting: { state } };
}
