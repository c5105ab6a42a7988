import * as z from 'zod';
import { define, id, path } from '../../engine/api/define';
import type { Obstacle } from '../../engine/session/hosting';
import type { AgentKind } from '../../platform/config/schema';

export interface ListedAgent {
  name: string;
  title: string;
  kind: AgentKind;
  /** The settings name it. */
  isSetUp: boolean;
  /** What keeps it from starting, as far as can be told without starting it. */
  obstacle: Obstacle | null;
}

export interface ProbedAgent extends ListedAgent {
  answers: boolean;
  version: string | null;
}

/** An adapter that is being fetched. */
export interface AdapterFetch {
  agent: string;
  /** Downloaded so far. npm does not say how many there will be. */
  packages: number;
}

export const agentTopics = {
  adapters: define<{ type: 'snapshot'; fetches: AdapterFetch[] }>()('owner', {}),
};

export const agentCommands = {
  /** The known agents, installed or not, and those of the settings. Starts none. */
  'agent/list': define<ListedAgent[]>()('owner', () => ({ folder: z.optional(path) })),
  /** Those that are set up or installed. Starts each, and opens no session with it. */
  'agent/probe': define<ProbedAgent[]>()('owner', { folder: path }),
  /** Returns once it is installed. */
  'agent/fetchAdapter': define()('owner', { agent: id }),
  /** Looks again whether the session's agent can start. */
  'agent/refresh': define()('owner', { sessionId: id }),
  /** What the project brings for the agent, if that waits for trust. */
  'agent/untrusted': define<Obstacle | null>()('owner', { folder: path, agent: id }),
  /** Trusts what the project brings for the session's agent, as it was when `fingerprint` was shown. */
  'agent/trust': define()('owner', () => ({ sessionId: id, fingerprint: z.string().max(100) })),
  /** The same, before there is a session. */
  'agent/trustIn': define()('owner', () => ({
    folder: path,
    agent: id,
    fingerprint: z.string().max(100),
  })),
  'agent/choose': define()('owner', () => ({
    sessionId: id,
    option: z.string().max(500),
    value: z.string().max(500),
  })),
  /** The first message for another agent that is to go on in the session's folder. */
  'agent/summary': define<{ folder: string; summary: string }>()('owner', { sessionId: id }),
};
