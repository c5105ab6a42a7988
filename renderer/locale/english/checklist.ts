export const checklist = {
  checklist: {
    statuses: { pending: 'To do', in_progress: 'In progress', completed: 'Done' },
    title: 'Checklist',
    clear: 'Clear the checklist',
    progress: (done: number, total: number) => `${done} of ${total} done`,
    goal: 'Goal',
    goalStatuses: { active: 'Goal', paused: 'Goal, paused', done: 'Goal, reached' },
    pause: 'Pause the goal',
    resume: 'Resume the goal',
    finish: 'Mark the goal as reached',
    clearGoal: 'Clear the goal',
  },
};
