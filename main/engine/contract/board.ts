export const boardCommands = {};

export const boardTopics = {};
