import type { ToolRow } from '../backend/contract';
import { revealHidden } from '../ui/format';

const LONGEST = 160;

/** What the model says that a command is for, as one short line. It may be untrue. */
export function purposeOf({ args }: Pick<ToolRow, 'args'>): string {
  const { command, description } = args;
  if (typeof command !== 'string' || typeof description !== 'string') return '';
  const line = description.replace(/\s+/g, ' ').trim();
  return revealHidden(line.length > LONGEST ? `${line.slice(0, LONGEST)}…` : line);
}
