export const strings = {
  file: 'File',
  view: 'View',
  help: 'Help',
  newAgent: 'New Agent',
  addProject: 'Add Project…',
  openRecent: 'Open Recent',
  connect: 'Connect to Host…',
  share: 'Share…',
  settings: 'Settings…',
  board: 'Board',
  sidebar: 'Sidebar',
  changes: 'Changes',
  terminal: 'Terminal',
  keys: 'Keyboard Shortcuts',
  pickFolder: 'Choose a project folder',
  addToDictionary: 'Add to Dictionary',
  agentsAtWork: (count: number) =>
    count === 1 ? 'An agent is still working.' : `${count} agents are still working.`,
  quitStopsThem: 'Quitting stops the work. "Continue all" on the board picks it up again.',
  jobsRunning: (count: number) =>
    count === 1 ? 'A background job is running.' : `${count} background jobs are running.`,
  quitEndsJobs: 'Quitting ends jobs, except those that were started with --keep.',
  traySummary: (working: number, waiting: number) =>
    [working && `${working} working`, waiting && `${waiting} waiting for you`]
      .filter(Boolean)
      .join(', ') || 'No agent is working',
  sharingIsOn: 'Sharing is on',
  showWindow: 'Show Coppice',
  palette: 'Command Palette…',
  copyDiagnostics: 'Copy Diagnostics',
  cannotUpdate: 'Cannot update',
  keepWorking: 'Keep Working',
  quit: 'Quit',
  cannotStart: 'Coppice cannot start',
  cannotOpen: 'Cannot open the project',
};
