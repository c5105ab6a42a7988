export const worktrees = {};
