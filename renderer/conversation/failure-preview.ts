import type { ToolRow } from '../backend/contract';
import { firstError } from '../checks/first-error';

/** The line with which the bash tool ends a command's output. Only advice to the model follows. */
const STATUS = /^\[(Exit status \d+|Ended by \w+|Stopped after \S+ s|The user stopped it)\..*\]$/;
const LONGEST = 400;

/** What a call that has failed says of that while it is folded. */
export function failurePreview({ args, outcome }: ToolRow): { error?: string; status?: string } {
  const lines = (outcome?.text ?? '').split('\n').filter((line) => line.trim());
  const shown = (line: string | undefined) => line?.trim().slice(0, LONGEST);
  if (typeof args.command !== 'string') return { error: shown(lines[0]) };
  const statusAt = lines.findLastIndex((line) => STATUS.test(line));
  const status = STATUS.exec(lines[statusAt] ?? '')?.[1];
  const output = statusAt < 0 ? lines : lines.slice(0, statusAt);
  // The last words of a command that was stopped do not say why.
  const last = status && /stopped/i.test(status) ? undefined : output.at(-1);
  return { error: shown(output[firstError(output)] ?? last), status };
}
