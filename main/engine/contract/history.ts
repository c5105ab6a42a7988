export const historyCommands = {};

export const historyTopics = {};
