export const usageCommands = {};

export const usageTopics = {};
