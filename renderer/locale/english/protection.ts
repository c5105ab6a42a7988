export const protection = {
  sandbox: {
    states: {
      checking: 'Sandbox',
      on: 'Sandbox on',
      off: 'Sandbox off',
      unavailable: 'Sandbox unavailable',
    },
    on: 'In the edits mode, commands run without asking, within these limits.',
    limits: [
      ['Write', "This workspace, temporary folders and tools' caches. Not other agents' branches."],
      ['Read', 'All but your credentials, other sessions, and what your read rules deny.'],
      ['Network', "Package registries, and this workspace's own servers, which you can open too."],
      ['Asks first', 'A new domain, a local port such as a database, a private registry.'],
    ],
    notCovered:
      'A command that needs more, such as Docker, can ask to run outside. ' +
      'Your own terminal is never confined.',
    setUp: 'Set it up',
    setUpMeaning:
      'This adds an account for commands and firewall rules for it, and lets it read your tools. ' +
      'Windows asks for an administrator once, and it can take minutes.',
    without:
      'Commands run with all of your rights. In the edits mode, each asks first unless a rule allows it.',
    off: 'The setting "sandbox.enabled" has turned it off.',
  },
  trust: {
    trusted: 'Project trusted',
    notTrusted: 'Project not trusted',
    title: (project: string) => `Trust ${project}?`,
    titleTrusted: (project: string) => `${project} is trusted`,
    waits: 'This project brings the following. None of it is used until you trust it.',
    changed:
      'This has changed since you trusted the project. None of it is used until you do again.',
    inUse: 'The following is used because you trust this project.',
    isNew: 'New or changed',
    meaning:
      'Such settings can run programs without asking, and send your code and keys elsewhere. ' +
      'Either way you can work here, and the rules of the project that only restrict are in force.',
    asksAgain: 'You are asked again whenever it changes.',
    vouched: 'By "trustedProjects" or --trust-project, it is trusted whatever it comes to hold.',
    accept: 'Trust',
    decline: 'Do not trust',
    revoke: 'Stop trusting',
  },
};
