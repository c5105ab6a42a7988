import type { ToolRow } from '../backend/contract';
import { firstChangeOf } from '../changes/diff-rows';
import type { Place } from '../ui/file-links';

/** The one file that a call has read or changed. Other agents call its path `file_path`. */
export function placeOf({ tool, toolKind, args, outcome }: ToolRow): Place | undefined {
  if (outcome?.view?.type === 'diff') {
    const { path, hunks } = outcome.view;
    return { path, line: hunks[0] && firstChangeOf(hunks[0]) };
  }
  const path =
    args.file_path ?? (toolKind === 'edit' || /^read$/i.test(tool) ? args.path : undefined);
  const line = typeof args.offset === 'number' && args.offset > 0 ? args.offset : undefined;
  return typeof path === 'string' && outcome?.isError === false ? { path, line } : undefined;
}
