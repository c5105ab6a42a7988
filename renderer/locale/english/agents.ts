export const agents = {
  terminalAgent: {
    command: 'A command…',
    commandHint: 'any agent, in a terminal',
    commandLabel: 'Command',
    inTerminal: 'in a terminal',
    unguarded: "Runs as it is: Coppice's sandbox and rules do not hold.",
    start: 'Start',
    startAgain: 'Start again',
    stopHint: 'Ends the program, and all that it has started',
    notRunning: 'The program is not running',
    starting: 'Starting…',
    ended: 'The program has ended.',
    waits: 'Is typed in at its next pause:',
    message: 'A message to type in',
  },
  agents: {
    agent: 'Agent',
    own: 'Coppice',
    lacks: { adapter: 'needs an adapter', missing: 'not installed' },
    runs: (name: string) =>
      `Runs this as the agent ${name}, without a sandbox, when you choose that`,
    ownModel: 'Its own',
  },
};
