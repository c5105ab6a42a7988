export const localCommands = {};

export const localTopics = {};
