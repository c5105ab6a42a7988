import type { TopicEvent } from '../backend/contract';

export type Extensions = TopicEvent<'extensions'>;
export type Server = NonNullable<Extensions['servers']>[number];

const TROUBLES = ['retrying', 'failed', 'needs_sign_in', 'left_out'];

/** One that is trying again is so during each try too. */
export const isInTrouble = ({ state, problem }: { state: string; problem?: string }) =>
  TROUBLES.includes(state) || (state === 'connecting' && problem !== undefined);

/** Of the servers that are meant to run. */
export function countOf(servers: Server[]) {
  const wanted = servers.filter(({ state }) => state !== 'off' && state !== 'untrusted');
  const connected = wanted.filter(({ state }) => state === 'connected').length;
  return { connected, wanted: wanted.length, hasTrouble: wanted.some(isInTrouble) };
}
