// What the user reads.
export const strings = {
  skill: 'List, inspect, reload, turn off or install skills',
  verbs: {
    list: 'Show all skills',
    info: 'Show where a skill comes from, and how it runs',
    reload: 'Read every skill again',
    off: 'Turn off one active skill, or all',
    install: 'Install from a GitHub or skills.sh link',
  },
  usage: 'Use /skill list, info NAME, reload, off [NAME] or install LINK.',
  labels: {
    skills: 'Skills',
    problem: 'Problem',
    description: 'Description',
    command: 'Command',
    origin: 'From',
    file: 'File',
    runs: 'Runs',
    tools: 'Tools',
    forModel: 'Offered to the model',
    active: 'Active',
    hides: 'Hides',
  },
  inline: 'In the conversation',
  forked: {
    full: 'In a subagent, with the whole conversation',
    recent: 'In a subagent, with the latest messages',
    none: 'In a subagent, without the conversation',
  },
  untrusted: 'project (not trusted)',
  allTools: 'All',
  yesOrNo: (holds: boolean) => (holds ? 'Yes' : 'No'),
  listed: (description: string, origin: string, isActive: boolean) =>
    `${description} (${origin}${isActive ? ', active' : ''})`.trim(),
  reloaded: (count: number) => `Found ${count} skills.`,
  noSkill: (name: string) => `There is no skill "${name}". /skill list shows them.`,
  notActive: (name: string) => `The skill "${name}" is not active.`,
  noneActive: 'No skill is active.',
  turnedOff: (names: string[]) => `Turned off: ${names.join(', ')}.`,
  narrowedBy: (names: string[]) => `Tools limited by ${names.join(', ')}`,

  leftOut: (path: string, reason: string) => `The skill ${path} is left out: ${reason}.`,
  misnamed: (path: string) => `The skill ${path} is left out: it must be named SKILL.md.`,
  noDescription: (path: string) =>
    `The skill ${path} has no description in its front matter, so it works only as a command.`,
  tooMany: (folder: string, most: number) =>
    `Only the first ${most} entries of ${folder} are searched for skills.`,
  moreProblems: (count: number) => `/skill list shows the problems of ${count} more skills.`,

  subagent: (name: string) => `The skill ${name}`,
  working: (name: string) => `Running the skill ${name}`,
  notStarted: (name: string, reason: string) => `The skill ${name} did not run: ${reason}`,
  unfinished: (reason: string) => `It did not finish: ${reason}`,
  noReport: 'It finished without a report.',

  githubUrl: 'The address of GitHub, or of your GitHub Enterprise server',
  willFetch: (repository: string, host: string) =>
    `Fetches a skill of ${repository} from ${host}. You see it before it is installed.`,
  confirmInstall: (name: string) => `Install the skill ${name}?`,
  notInstalled: 'Nothing was installed: it was not approved.',
  installed: (name: string, folder: string) => `Installed the skill ${name} in ${folder}.`,
  plan: {
    heading: (name: string, source: string) => `${name}, from ${source}`,
    into: (folder: string) => `Into ${folder}`,
    replaces: (kept: string) => `It replaces the skill that is there, which moves to ${kept}`,
    takesOver: (name: string) => `It takes over the command /${name}.`,
    file: (path: string, bytes: number, isProgram: boolean) =>
      `  ${path} (${bytes.toLocaleString('en')} bytes${isProgram ? ', executable' : ''})`,
  },
};
