import { count } from './count';

export const importing = {
  importing: {
    title: 'Import from other agents',
    looking: 'Looking at what other agents keep…',
    nothing: 'Nothing to import',
    lookedFor:
      'Coppice looked for the MCP servers of Claude Code, Codex, Claude Desktop and Cursor, for Conductor’s scripts in your projects, and for sessions of Claude Code and Codex.',
    lead: 'Choose what Coppice should take over. The other agents’ files are not changed.',
    done: 'Done. Imported sessions are listed with their project, and Search finds them in all projects.',
    inPlace:
      'Claude Code’s rules, hooks, commands and instructions need no import: they are read where they are.',
    later: 'You can do this later, from the command palette.',
    notNow: 'Not now',
    take: 'Import',
    working: 'Importing…',
    kinds: { server: 'MCP servers', script: 'Worktree scripts', sessions: 'Sessions' },
    states: { imported: 'Imported', present: 'Already here', left_out: 'Left out' },
    sessions: (amount: number) => count(amount, 'session'),
  },
};
