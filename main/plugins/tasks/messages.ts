export const strings = {
  todos: "Show the agent's checklist, or clear it",
  noChecklist: 'There is no checklist. The agent keeps one for work of several steps.',
  cleared: 'The checklist is cleared.',
  todosUsage: 'Use /todos, or /todos clear.',
  progress: (done: number, total: number) => `${done} of ${total} done`,
  goal: 'Set a goal that the agent keeps in mind, or pause, resume or finish it',
  noGoal: 'This session has no goal. Set one with /goal and its text.',
  goalTooLong: (most: number) =>
    `A goal holds at most ${most.toLocaleString('en')} characters. Send the details as a message.`,
  goalCleared: 'The goal is cleared.',
  goOn: 'Go on with the goal.',
  statuses: { active: 'Goal', paused: 'Paused goal', done: 'Finished goal' },
  verbs: {
    pause: 'Set it aside',
    resume: 'Go on with it',
    done: 'Mark it as reached',
    clear: 'Remove it',
  },
};
