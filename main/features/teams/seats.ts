import { textBlock } from '../../core/messages';
import type { SessionHandle } from '../../core/session-handle';
import type { ToolResult } from '../../core/tools';
import { sessionBehind } from '../../engine/session/handles';
import { isCoordinator } from './coordinator-state';
import type { Seat } from './teams';

/** Until this is set, or the session coordinates, it is offered no team tool at all. */
export const WANTED_KEY = 'teams.wanted';

export const saying = (text: string): ToolResult => ({ content: [textBlock(text)] });

export function findSeat(handle: SessionHandle): Seat | undefined {
  const session = sessionBehind(handle);
  return session.workspace.engine.services().teams.seatOf(session);
}

export function seatOf(handle: SessionHandle): Seat {
  const seat = findSeat(handle);
  if (seat) return seat;
  throw new Error('You are in no team any more.');
}

export function mayFoundTeam(handle: SessionHandle): boolean {
  const isWanted = handle.getState(WANTED_KEY) === true || isCoordinator(sessionBehind(handle));
  return isWanted && !handle.parent && !findSeat(handle);
}
