import type { Mode, Verdict } from '../core/permissions';
import type { ToolKind } from '../core/tools';

/** Where a path really leads. */
export type Place = 'workspace' | 'protected' | 'readable' | 'outside';

export interface Question {
  mode: Mode;
  kind: ToolKind;
  places: Place[];
  /** The call would run inside a working sandbox. */
  sandboxed: boolean;
  /** The user has answered "always" for such a call. */
  granted: boolean;
}

const ASKS_ABOUT: Record<ToolKind, string> = {
  read: 'reads',
  edit: 'edits',
  exec: 'commands',
  other: 'this tool',
};

export function decide({ mode, kind, places, sandboxed, granted }: Question): Verdict {
  if (granted) return { decision: 'allow', reason: 'You chose "always".', source: 'user' };

  const writes = kind !== 'read';
  const outside = places.includes('outside') || (writes && places.includes('readable'));
  if (outside && (writes || mode !== 'auto')) {
    const reason = `It ${writes ? 'writes' : 'reads'} outside the workspace.`;
    return { decision: 'ask', reason, source: 'path' };
  }
  if (writes && places.includes('protected') && mode !== 'auto') {
    return { decision: 'ask', reason: 'It writes into .git or .coppice.', source: 'path' };
  }
  if (modeAllows(mode, kind, sandboxed)) {
    return { decision: 'allow', reason: `The ${mode} mode allows it.`, source: 'mode' };
  }
  const reason = `The ${mode} mode asks about ${ASKS_ABOUT[kind]}.`;
  return { decision: 'ask', reason, source: 'mode' };
}

function modeAllows(mode: Mode, kind: ToolKind, sandboxed: boolean): boolean {
  switch (mode) {
    case 'ask':
      return false;
    case 'plan':
    case 'agent':
    case 'review':
      return kind === 'read';
    case 'edits':
      return kind === 'read' || kind === 'edit' || sandboxed;
    case 'auto':
      return true;
  }
}
