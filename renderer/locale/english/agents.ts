export const agents = {
  agents: {
    agent: 'Agent',
    own: 'Coppice',
    lacks: { adapter: 'needs an adapter', missing: 'not installed' },
    runs: (name: string) =>
      `Runs this as the agent ${name}, without a sandbox, when you choose that`,
    ownModel: 'Its own',
  },
};
