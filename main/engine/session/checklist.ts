// Reads what the `tasks` plugin keeps in a session's state. Any plugin could have put anything there.
import { isObject } from '../../core/json';
import type { ChecklistItem } from '../../core/views';
import type { SessionProjection } from '../log/projection';
import type { ChecklistProgress, Goal } from './contract';

type Kept = Pick<SessionProjection, 'state'>;

export const CHECKLIST_KEY = 'tasks.checklist';

const hasTexts = (value: unknown, ...keys: string[]) =>
  isObject(value) && keys.every((key) => typeof value[key] === 'string');

export function checklistIn({ state }: Kept): ChecklistItem[] {
  const items = state.get(CHECKLIST_KEY);
  const isList = Array.isArray(items) && items.every((item) => hasTexts(item, 'content', 'status'));
  return isList ? (items as ChecklistItem[]) : [];
}

export function goalIn({ state }: Kept): Goal | null {
  const goal = state.get('tasks.goal');
  return hasTexts(goal, 'text', 'status') ? (goal as Goal) : null;
}

export function progressIn(kept: Kept): ChecklistProgress | null {
  const items = checklistIn(kept);
  if (items.length === 0) return null;
  return {
    done: items.filter(({ status }) => status === 'completed').length,
    total: items.length,
    current: items.find(({ status }) => status === 'in_progress')?.content ?? null,
  };
}
