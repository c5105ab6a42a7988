import { count } from './count';

const moment = new Intl.DateTimeFormat('en', {
  weekday: 'short',
  hour: 'numeric',
  minute: 'numeric',
});

export const models = {
  setup: {
    title: 'Choose a model',
    text: 'Use one on this computer, a hosted one, or one on a server of your own.',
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
  endpoints: {
    add: 'Add an endpoint',
    meaning: 'Add the endpoint of llama.cpp, vLLM, LM Studio, Ollama or a gateway.',
    name: 'Name',
    address: 'Address',
    key: 'Key',
    keyHint: 'If it needs one',
    api: 'API',
    detect: 'Find out',
    apis: {
      'openai-chat': 'OpenAI Chat Completions',
      'openai-responses': 'OpenAI Responses',
      anthropic: 'Anthropic Messages',
      ollama: 'Ollama',
      plugin: 'Plugin',
    },
    confirm: 'Add',
    adding: 'Asking the server…',
    added: (name: string, api: string, models: number) =>
      `Added ${name}: ${api}, ${count(models, 'model')}`,
    remove: 'Remove the endpoint',
    confirmRemoval: 'Really remove it',
    favourite: 'Favourite',
    favouriteMark: '★',
    window: (tokens: string) => `${tokens} context`,
    refresh: 'Refresh the lists',
    refreshed: (models: number) => `The providers offer ${count(models, 'model')}`,
  },
  chatGpt: {
    title: 'ChatGPT plan',
    states: { needs_key: 'Not signed in', key_refused: 'Sign-in refused' } as Record<
      string,
      string | undefined
    >,
    unofficial: 'Uses the quota of your plan. This is unofficial, and OpenAI may end it.',
    signIn: 'Sign in',
    signOut: 'Sign out',
    open: 'Open the sign-in page',
    waiting: 'Waiting for you to sign in…',
    pasteIfRemote:
      'If Coppice runs on another computer, the browser ends on an error page. Paste its address.',
    paste: 'The browser will end on an error page, since its port is taken. Paste its address.',
    address: 'The address that the browser ended on',
    finish: 'Finish',
    signedIn: (email: string | null, plan: string | null) =>
      `Signed in${email ? ` as ${email}` : ''}${plan ? ` (${plan})` : ''}`,
    window: (minutes: number) =>
      minutes >= 2880
        ? count(Math.round(minutes / 1440), 'day')
        : count(Math.round(minutes / 60), 'hour'),
    used: (percent: number, resetsAt: number | null) =>
      `${Math.round(percent)}% used${resetsAt ? ` · resets ${moment.format(resetsAt)}` : ''}`,
  },
};
