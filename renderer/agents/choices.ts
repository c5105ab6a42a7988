import type { Choices, ListedAgent } from '../backend/contract';
import { t } from '../locale';

/** What a new session starts with. Without an `agent`, it is Coppice's own. */
export type StartChoices = Choices & { agent?: string };

/** Followed by a line for the user's shell, it names that as an agent. */
export const TYPED_COMMAND = 'run:';

/** For `session/start`. */
export function startParams({ agent, ...choices }: StartChoices = {}) {
  return { agent, choices };
}

/** Coppice's own agent has the empty value. */
export function agentChoices(agents: ListedAgent[]) {
  return [
    { value: '', label: t.agents.own },
    ...agents.map(({ name, title, kind, obstacle }) => ({
      value: name,
      label: title,
      description: obstacle
        ? t.agents.lacks[obstacle.type === 'adapter' ? 'adapter' : 'missing']
        : kind === 'terminal'
          ? t.terminalAgent.inTerminal
          : undefined,
    })),
  ];
}

export function isPresent({ obstacle }: ListedAgent): boolean {
  return obstacle?.type !== 'missing';
}
