export const reviewCommands = {};

export const reviewTopics = {};
