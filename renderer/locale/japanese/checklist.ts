import type { Translation } from '../translation';

export const checklist: Translation = {
  checklist: {
    statuses: { pending: '未着手', in_progress: '進行中', completed: '完了' },
    title: 'チェックリスト',
    clear: 'チェックリストを消去',
    progress: (done, total) => `${done}/${total} 完了`,
    goal: '目標',
    goalStatuses: { active: '目標', paused: '目標（一時停止中）', done: '目標（達成）' },
    pause: '目標を一時停止',
    resume: '目標を再開',
    finish: '目標を達成済みにする',
    clearGoal: '目標を消去',
  },
};
