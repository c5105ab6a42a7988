// Where a read rule applies, guests get nothing that a program printed: there is no telling from a
// command, or from the shape of its output, whether it shows a denied file.
import type { RunEnd } from '../../core/loop';
import { msg } from '../../core/text/phrase';
import { wasCut } from '../../engine/log/saved-output';
import type { Row, ToolRow } from '../../engine/session/transcript';

export const WITHHELD = msg`Withheld from guests: a read rule covers this file.`;
export const OUTPUT_WITHHELD = msg`Output is withheld from guests, since a read rule applies.`;

/** These tools give a file that they name, names of files, or a model's words. */
const PRINTS_NOTHING =
  /^(?:read|glob|todo_write|goal|tool_search|task|task_control|ask_user|web_fetch)$/;

export function mayPrint(tool: string): boolean {
  return !PRINTS_NOTHING.test(tool);
}

export function withoutOutput(row: Row): Row {
  if (row.kind === 'tool') return withoutPrinted(row);
  // Hooks speak through notices, and a failed check comes back to the agent as Coppice's message.
  if (row.kind === 'notice' && !row.subagent) return { ...row, text: OUTPUT_WITHHELD };
  if (row.kind === 'user' && row.author === 'coppice')
    return { ...row, text: String(OUTPUT_WITHHELD) };
  return row.kind === 'end' ? endWithoutOutput(row) : row;
}

/** A hook that stops a run says why. */
export function endWithoutOutput<End extends RunEnd>(end: End): End {
  return end.cause === 'stopped' && end.error ? { ...end, error: OUTPUT_WITHHELD } : end;
}

/** A hook may refuse any call, or add to its result. A cut result is no longer in parts. */
function withoutPrinted(row: ToolRow): ToolRow {
  if (!row.outcome) return row;
  const { addedAt, ...outcome } = row.outcome;
  if (mayPrint(row.tool) || outcome.isError || wasCut(outcome.text)) return withoutResult(row);
  return { ...row, outcome: { ...outcome, text: outcome.text.slice(0, addedAt) } };
}

/** An edit keeps its diff. Its text may end in what a hook printed. */
function withoutResult(row: ToolRow): ToolRow {
  const { isError = false, durationMs, view } = row.outcome ?? {};
  const diff = view?.type === 'diff' ? view : undefined;
  const text = diff ? '' : String(OUTPUT_WITHHELD);
  return { ...row, outcome: { text, isError, images: [], durationMs, view: diff } };
}
