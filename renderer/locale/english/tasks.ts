export const tasks = {
  statuses: { pending: 'To do', in_progress: 'In progress', completed: 'Done' },
};
