import { board } from './board';
import { changes } from './changes';
import { count } from './count';
import { history } from './history';
import { hosts } from './hosts';
import { jobs } from './jobs';
import { memory } from './memory';
import { subagents } from './subagents';
import { tasks } from './tasks';
import { teams } from './teams';
import { landing } from './landing';
import { local } from './local';
import { plugins } from './plugins';
import { restore } from './restore';
import { review } from './review';
import { settings } from './settings';
import { setup } from './setup';
import { sharing } from './sharing';
import { steering } from './steering';
import { usage } from './usage';
import { worktrees } from './worktrees';

export const english = {
  ...board,
  ...changes,
  ...landing,
  ...review,
  ...worktrees,
  ...restore,
  ...settings,
  ...setup,
  ...sharing,
  ...steering,
  ...local,
  ...usage,
  ...plugins,
  ...history,
  ...hosts,
  ...jobs,
  ...subagents,
  ...memory,
  ...tasks,
  ...teams,
  name: 'Coppice',
  question: { yes: 'Yes', no: 'No', done: 'Done' },
  compaction: {
    cleared: 'Older tool results were cleared for the model',
    summarised: 'The conversation above was summarised for the model',
    trimmed: 'The conversation above was trimmed for the model',
    failed: (problem: string) => `It could not be summarised. ${problem}`,
    sizes: (before: string, after: string) => `${before} to ${after} tokens`,
  },
  common: {
    cancel: 'Cancel',
    close: 'Close',
    copy: 'Copy',
    copied: 'Copied',
    dismiss: 'Dismiss',
    filter: 'Filter',
    loading: 'Loading…',
    noMatch: 'Nothing matches',
    save: 'Save',
    tryAgain: 'Try again',
  },
  connection: {
    connecting: 'Connecting…',
    lost: 'The connection to Coppice is lost. Trying again…',
    refused: 'This link is no longer valid. Open the one that "coppice serve" printed.',
    broke: 'The connection broke before an answer came.',
    notConnected: 'Not connected to Coppice.',
    cannotQuit: 'Close this tab to leave. The server goes on until Ctrl+C in its terminal.',
  },
  welcome: {
    title: 'Start with a project',
    text: 'Drop a folder here, or choose one. Agents work in it, and you see every change.',
    choose: 'Choose a folder',
  },
  sidebar: {
    label: 'Projects and agents',
    newAgent: 'New agent',
    newAgentIn: (project: string) => `New agent in ${project}`,
    addProject: 'Drop a folder to add a project',
    removeProject: (project: string) => `Take ${project} off the list`,
    removed: (project: string) => `${project} is off the list. Its files and sessions stay.`,
    more: (amount: number) => `Show ${amount} more`,
    fewer: 'Show fewer',
    needYou: (amount: number) => (amount === 1 ? '1 needs you' : `${amount} need you`),
    settings: 'Settings',
    show: 'Show or hide the sidebar',
    resize: 'Resize the sidebar',
  },
  drop: {
    hint: 'Drop a folder to add a project, or images to attach them',
    noPath: 'A browser does not tell where a dropped folder is. Choose it here.',
    notAnImage: (name: string) => `${name} is not an image. Mention a project's file with @.`,
  },
  folders: {
    title: 'Add a project',
    path: 'Folder',
    up: 'Parent folder',
    empty: 'No folders in here',
    add: 'Add this folder',
  },
  status: {
    idle: 'Idle',
    working: 'Working',
    approval: 'Waiting for approval',
    limit: 'Waiting to go on',
    done: 'Done',
    failed: 'Failed',
    interrupted: 'Interrupted',
    elsewhere: 'Running elsewhere',
  },
  panes: {
    conversation: 'Conversation',
    changes: 'Changes',
    terminal: 'Terminal',
    toggle: (pane: string) => `Show or hide: ${pane}`,
    resize: (pane: string) => `Resize: ${pane}`,
  },
  conversation: {
    untitled: 'New agent',
    cannotOpen: 'This session cannot be opened',
    emptyTitle: (project: string) => `What should be done in ${project}?`,
    emptyText: 'Describe the task. Type / for commands and @ to mention a file.',
    toEnd: 'Go to the end',
    thinking: 'Thinking…',
    thought: 'Thought',
    thoughtFor: (duration: string) => `Thought for ${duration}`,
    working: 'Working…',
    preparing: (tool: string) => `Preparing ${tool}…`,
    retrying: (seconds: number, attempt: number, of: number) =>
      `Trying again in ${seconds} s${of > 0 ? ` (${attempt} of ${of})` : ''}`,
    tryNow: 'Try now',
    image: 'Attached image',
    showAll: (lines: number) => `Show all ${count(lines, 'line')}`,
    showLess: 'Show less',
    remoteImage: (name: string) => `Image: ${name}`,
    elsewhere: 'Another Coppice process is running this session. It is read-only here meanwhile.',
    interrupted: 'Coppice was closed in the middle of this turn.',
    goOn: 'Go on',
    setUp: 'Set up a model',
    ends: {
      done: 'Done.',
      aborted: 'You stopped the agent.',
      error: 'The turn failed.',
      refusal: 'The model declined.',
      context_limit: 'The conversation no longer fits.',
      max_turns: 'The agent has reached the limit on requests in one turn. Should it go on?',
      stopped: 'A guard stopped the turn.',
    },
  },
  tools: {
    verbs: {
      web_fetch: 'Fetch',
      web_search: 'Search the web',
      todo_write: 'Checklist',
      recall: 'Recall',
      task: 'Delegate',
      task_control: 'Subagents',
      team_create: 'Start team',
      team_add: 'Add member',
      team_task: 'Team task',
      team_send: 'Mail',
      team_status: 'Look at team',
      team_check: 'Check',
      team_land: 'Land',
      team_remove: 'Remove',
      job_start: 'Start job',
      job_output: 'Read job',
      job_kill: 'Stop job',
      read: 'Read',
      write: 'Write',
      edit: 'Edit',
      bash: 'Run',
      glob: 'Find',
      grep: 'Search',
    } as Record<string, string | undefined>,
    lookedAround: (reads: number, searches: number) =>
      [
        reads && `read ${count(reads, 'file')}`,
        searches && `made ${count(searches, 'search', 'searches')}`,
      ]
        .filter(Boolean)
        .join(', ')
        .replace(/^./, (letter) => letter.toUpperCase()),
    failures: (amount: number) => `${amount} failed`,
    states: {
      done: 'Succeeded',
      failed: 'Failed',
      running: 'Running',
      waiting: 'Waiting',
      unknown: 'No result',
    },
  },
  terminal: {
    open: 'New terminal',
    close: (title: string) => `Close ${title}`,
    none: 'No terminal is open',
    quote: 'Send the selection, or the screen, to the agent',
    quoted: 'From my terminal:',
    followLink: (key: string) => `${key}+click to open`,
    failed: 'The terminal cannot be shown',
  },
  keys: {
    title: 'Keyboard shortcuts',
    new_agent: 'New agent',
    board: 'Board',
    switch_agent: 'Switch agent',
    toggle_sidebar: 'Sidebar',
    toggle_changes: 'Changes',
    toggle_terminal: 'Terminal',
    toggle_folds: 'Fold or unfold tool output and thinking',
    previous_message: 'Your previous message',
    next_message: 'Your next message',
    settings: 'Settings',
    palette: 'Command palette',
    keys: 'Keyboard shortcuts',
    stop: 'Stop the agent',
    mode: 'Next mode, in the composer',
    newLine: 'New line',
    history: 'Earlier input, in the composer',
    answer: 'Answer an approval whose card has focus',
  },
  time: {
    now: 'just now',
    seconds: (amount: string) => `${amount} s`,
    minutes: (minutes: number, seconds: number) => `${minutes} min ${seconds} s`,
  },
};
