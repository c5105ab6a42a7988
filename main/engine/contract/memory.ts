export const memoryCommands = {};

export const memoryTopics = {};
