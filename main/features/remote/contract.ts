import * as z from 'zod';
import { orSay } from '../../core/text/issues';
import { msg, type Words } from '../../core/text/phrase';
import { define, id } from '../../engine/api/define';
import type { SshQuestion } from './askpass';
import type { Target } from './invocation';

export type MachineStatus =
  | 'connecting'
  | 'connected'
  /** The link has dropped, or could not be made, and is being tried again. */
  | 'reconnecting'
  /** Nothing is tried until the user says so. */
  | 'failed'
  | 'disconnected';

/** Another machine, reached over SSH. */
export interface MachineView extends Target {
  id: string;
  status: MachineStatus;
  /** False until it has been connected to once. */
  isRemembered: boolean;
  /** Of the Coppice that runs there. */
  version: string | null;
  problem: Words | null;
  /** What ssh printed. */
  detail: string | null;
  question: (SshQuestion & { id: string }) | null;
}

/** An event of the other engine, or its refusal. After each new link comes a new snapshot. */
export type RelayedEvent = { event: unknown } | { problem: Words };

const oneLine = (longest: number) =>
  z
    .string()
    .max(longest)
    .regex(/^\P{Cc}*$/u, orSay(msg`must be one line`));
const port = () => z.int().min(1).max(65_535);
const relayed = { hostId: id, name: z.string().max(100), params: z.unknown() };

export const remoteCommands = {
  /** Returns at once, and `hosts` tells how it goes. For a known machine it means "try now". */
  'remote/connect': define<{ hostId: string }>()('owner', () => ({
    address: oneLine(300),
    command: z.optional(oneLine(1000)),
  })),
  /** The machine's agents go on. */
  'remote/disconnect': define()('owner', { hostId: id }),
  'remote/forget': define()('owner', { hostId: id }),
  /** Ends the Coppice that runs there, with its agents and terminals. */
  'remote/stop': define()('owner', { hostId: id }),
  /** No `answer` gives up the login. */
  'remote/answer': define()('owner', () => ({
    hostId: id,
    questionId: id,
    answer: z.optional(z.string().max(1000)),
  })),
  /** The names in the user's SSH config. */
  'remote/suggest': define<string[]>()('owner', {}),
  /** A command of the other engine. It runs once, and is answered, even if the link drops meanwhile. */
  'remote/call': define<unknown>()('owner', relayed),
  /** The port of this machine's loopback that leads to that one of the other's. */
  'remote/forward': define<number>()('owner', () => ({ hostId: id, port: port() })),
  /** For the engine that forwards: a connection to a port of this machine's loopback. */
  'tunnel/open': define<string>()('owner', () => ({ port: port() })),
  'tunnel/read': define<string | null>()('owner', { tunnelId: id }),
  'tunnel/write': define()('owner', () => ({
    tunnelId: id,
    data: z.nullable(z.string().max(4_000_000)),
  })),
  'tunnel/close': define()('owner', { tunnelId: id }),
};

export const remoteTopics = {
  /** The first subscription connects to the machines that were connected last time. */
  hosts: define<{ type: 'snapshot'; hosts: MachineView[] }>()('owner', {}),
  'remote/topic': define<RelayedEvent>()('owner', relayed),
};
