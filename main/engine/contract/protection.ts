export const protectionCommands = {};

export const protectionTopics = {};
