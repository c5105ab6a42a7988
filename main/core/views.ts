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
export type View<Text = string> =
  | { type: 'text'; text: Text }
  | { type: 'command'; command: string }
  | { type: 'diff'; path: string; hunks: Hunk[]; added: number; removed: number }
  | { type: 'table'; title?: Text; rows: Text[][] }
  | { type: 'checklist'; items: ChecklistItem[] }
  /** Parts of a whole. */
  | {
      type: 'shares';
      title?: Text;
      total: number;
      parts: { label: Text; value: number }[];
      note?: Text;
      /** A table beneath it. */
      rows?: Text[][];
    };
