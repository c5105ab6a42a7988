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

interface Quoting {
  /** The parts of a command's answer that are someone else's words, and are never translated. */
  verbatim?: string[];
}

/** Data that the window draws: an approval's preview, a tool's result, a command's answer. */
export type View =
  | ({ type: 'text'; text: string } & Quoting)
  | { type: 'command'; command: string }
  | { type: 'diff'; path: string; hunks: Hunk[]; added: number; removed: number }
  | ({ type: 'table'; title?: string; rows: string[][] } & Quoting)
  | { type: 'checklist'; items: ChecklistItem[] }
  /** Parts of a whole. */
  | {
      type: 'shares';
      title?: string;
      total: number;
      parts: { label: string; value: number }[];
      note?: string;
    };
