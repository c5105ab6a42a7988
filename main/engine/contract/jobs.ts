export const jobsCommands = {};

export const jobsTopics = {};
