export const setup = {
  statusBar: {
    context: (used: string, window: string, percent: number) =>
      `Context ${used} / ${window} (${percent}%)`,
    tokens: (input: string, output: string) => `In ${input} · out ${output}`,
    cached: (percent: number) => ` · cached ${percent}%`,
    session: (id: string) => `Session ${id}`,
    copyId: "Copy the session's id",
  },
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
  setup: {
    title: 'Choose a model',
    text: 'Use one that runs on this computer, or enter the key of a hosted one.',
    providers: {
      ollama: 'Ollama',
      anthropic: 'Anthropic',
      openai: 'OpenAI',
      'openai-chat': 'OpenAI (Chat Completions)',
      openrouter: 'OpenRouter',
      commandcode: 'Command Code',
      'openai-codex': 'ChatGPT plan',
      gemini: 'Gemini',
      deepseek: 'DeepSeek',
      mistral: 'Mistral',
      xai: 'xAI',
      groq: 'Groq',
      moonshot: 'Moonshot',
      azure: 'Azure',
      lmstudio: 'LM Studio',
    } as Record<string, string | undefined>,
    states: {
      ready: 'Ready',
      needs_key: 'Needs a key',
      needs_address: 'Not connected',
      key_refused: 'Key refused',
      failed: 'Not reachable',
    },
    keyOf: (provider: string) => `Key for ${provider}`,
    keyPlaceholder: (variable: string) => `Paste the key, or set ${variable}`,
    changeKey: 'Change the key',
    removeKey: 'Remove the key',
    keySources: {
      environment: 'Key from the environment',
      file: 'Key in .env',
      keychain: 'Key in the keychain',
    },
    keysAreKept:
      "Keys go to the system's keychain, or without one to a .env file that only you can read.",
    more: 'More providers',
    pasteKey: 'Paste the key',
    addressOf: (provider: string) => `Address of ${provider}`,
    addressHints: { azure: 'https://RESOURCE.openai.azure.com' } as Record<
      string,
      string | undefined
    >,
    unlisted: 'It lists no models. Type the name of one, or of a deployment',
    connect: 'Connect',
    noLocalModels: 'Ollama has no model yet. Get one, such as with "ollama pull qwen3-coder".',
    modelOf: (provider: string) => `Model of ${provider}`,
    noTools: (model: string) => `${model} (cannot call tools)`,
    use: 'Use',
    inUse: 'In use',
    test: 'Test',
    testHint: 'Asks the model for one word',
    testing: (model: string) => `Waiting for ${model}…`,
    answered: (model: string, duration: string) => `${model} answered in ${duration}.`,
    checkAgain: 'Check again',
  },
};
