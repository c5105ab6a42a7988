/** Lines start with a space, `+`, `-` or `\`, as in a unified diff. */
export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
}

export interface ChecklistItem {
  content: string;
  status: 'pending' | 'in_progress' | 'completed';
}

/** Data that the window draws: an approval's preview, a tool's result, a command's answer. */
export type View =
  | { type: 'text'; text: string }
  | { type: 'command'; command: string }
  | { type: 'diff'; path: string; hunks: Hunk[]; added: number; removed: number }
  | { type: 'table'; title?: string; rows: string[][] }
  | { type: 'checklist'; items: ChecklistItem[] }
  /** Parts of a whole. */
  | {
      type: 'shares';
      title?: string;
      total: number;
      parts: { label: string; value: number }[];
      note?: string;
    };
