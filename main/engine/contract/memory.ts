export interface Goal {
  text: string;
  status: 'active' | 'paused' | 'done';
}

export interface ChecklistProgress {
  done: number;
  total: number;
  /** The step that is in progress. */
  current: string | null;
}

export const memoryCommands = {};

export const memoryTopics = {};
