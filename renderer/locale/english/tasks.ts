export const tasks = {
  tasks: {
    statuses: { pending: 'To do', in_progress: 'In progress', completed: 'Done' },
    checklist: 'Checklist',
    clearChecklist: 'Clear the checklist',
    progress: (done: number, total: number) => `${done} of ${total} done`,
    goal: 'Goal',
    goalStatuses: { active: 'Goal', paused: 'Goal, paused', done: 'Goal, reached' },
    pause: 'Pause the goal',
    resume: 'Resume the goal',
    finish: 'Mark the goal as reached',
    clearGoal: 'Clear the goal',
  },
};
