// What two Coppices say to each other over SSH: JSON, one message a line. Every release must
// understand the greeting and the knock of every other, so those two may only gain fields.
import * as z from 'zod';
import { version } from '../../../package.json';
import { parseObject } from '../../core/json';

/**
 * `protocol` goes up when the window comes to need something new of an engine, or the reverse.
 * `oldestProtocol` goes up when this release can no longer work with an earlier one.
 */
export const OWN_RELEASE = { version, protocol: 3, oldestProtocol: 3 };

export const release = z.object({
  version: z.string().max(100),
  protocol: z.int(),
  oldestProtocol: z.int(),
});
export type Release = z.infer<typeof release>;

/** The release that is running, and the version that a restart would bring. */
const greeting = release.extend({ installed: z.string().max(100) });
export type Greeting = z.infer<typeof greeting>;

const GREETING_MARK = 'coppice-link ';

/** On a line of its own, whatever a shell's start-up files have printed. */
export function greetingLine(said: Greeting): string {
  return `\n${GREETING_MARK}${JSON.stringify(said)}\n`;
}

export function readGreeting(line: string): Greeting | undefined {
  if (!line.startsWith(GREETING_MARK)) return undefined;
  return greeting.safeParse(parseObject(line.slice(GREETING_MARK.length))).data;
}

/** Which of the two must be updated before they can work together. */
export function outdated(own: Release, other: Release): 'own' | 'other' | undefined {
  if (other.protocol < own.oldestProtocol) return 'other';
  return own.protocol < other.oldestProtocol ? 'own' : undefined;
}

/** The first line to a running Coppice, from a process on its own machine. */
export const knock = z.object({ token: z.string(), wish: z.enum(['attach', 'status', 'stop']) });
export type Wish = z.infer<typeof knock>['wish'];

/** What the visiting side sends, beside the engine's own messages. */
export const linkMessage = z.discriminatedUnion('type', [
  /** Comes first. `link` outlasts a connection, and `waiting` names its unanswered commands. */
  z.object({
    type: z.literal('hello'),
    link: z.string().max(100),
    attempt: z.int(),
    waiting: z.array(z.int()),
  }),
  /** The answer has arrived, and need be kept no longer. */
  z.object({ type: z.literal('received'), id: z.int() }),
  z.object({ type: z.literal('stop') }),
]);
export type LinkMessage = z.infer<typeof linkMessage>;

/** What the visited side sends, beside the engine's own messages. */
export type ResidentMessage =
  /** Unless `resumed`, nothing is known of the link's earlier commands. */
  | { type: 'welcome'; resumed: boolean }
  /** The engine was told to stop, and must not be started again unasked. */
  | { type: 'stopping' };
