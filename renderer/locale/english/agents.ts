import { count } from './count';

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
    withheld:
      'A message waits, since the program may be asking something. Answer that first, if it is.',
    typeNow: 'Type it in now',
    drop: 'Drop it',
    waits: 'Is typed in at its next pause:',
    message: 'A message to type in',
  },
  agents: {
    agent: 'Agent',
    own: 'Coppice',
    lacks: { adapter: 'needs an adapter', missing: 'not installed' },
    runs: (name: string) =>
      `Runs this as the agent ${name}, without a sandbox, when you choose that`,
    ownModel: 'Its default',
    another: 'another agent',
    found: 'Or use an agent that you have:',
    ofAttempt: (number: number) => `Agent of attempt ${number}`,
    options: 'options',
    optionsOf: (agent: string) => `${agent}'s own options`,
    current: 'current',
    queues: 'Queue a message for its next turn… / commands @ files',
    noSandbox: 'Outside the sandbox',
    unconfined:
      "Another agent runs outside Coppice's sandbox. Your rules answer what it asks, but neither they nor the sandbox hold for what it reads or does unasked.",
    needsAdapter: (agent: string, adapter: string) =>
      `${agent} is installed, and needs the adapter ${adapter} from npm.`,
    fetch: 'Fetch the adapter',
    fetching: (packages: number) => `${count(packages, 'package')} so far`,
    toTerminal: 'Type it in a terminal',
    again: 'Try again',
    waitsForTrust: (agent: string) =>
      `This project brings hooks, servers or settings that ${agent} would run. It starts once you trust them.`,
    review: 'Look at them…',
    wouldUse: (agent: string, name: string) => `${agent} would use ${name}, without a sandbox`,
    trustMeaning: (agent: string) =>
      `${agent} does not start here without it. You are asked again if any of this changes.`,
    handOver: 'Go on with another agent',
    handOverMeaning:
      'It starts in the same folder, with this summary. This conversation stays as it is.',
    summary: 'Summary',
    next: 'What should it do next? (optional)',
    goOn: 'Hand over',
  },
};
