import type { Translation } from '../translation';

export const checklist: Translation = {
  checklist: {
    statuses: { pending: '待办', in_progress: '进行中', completed: '已完成' },
    title: '清单',
    clear: '清除清单',
    progress: (done, total) => `已完成 ${done}/${total}`,
    goal: '目标',
    goalStatuses: { active: '目标', paused: '目标（已暂停）', done: '目标（已达成）' },
    pause: '暂停目标',
    resume: '恢复目标',
    finish: '将目标标记为已达成',
    clearGoal: '清除目标',
  },
};
