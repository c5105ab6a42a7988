export const landingCommands = {};

export const landingTopics = {};
