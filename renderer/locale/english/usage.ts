import { count } from './count';

const CURRENCY = { style: 'currency', currency: 'USD' } as const;
const dollars = new Intl.NumberFormat('en', CURRENCY);
const fractionsOfACent = new Intl.NumberFormat('en', { ...CURRENCY, maximumSignificantDigits: 2 });
const date = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric' });
const moment = new Intl.DateTimeFormat('en', {
  weekday: 'short',
  hour: 'numeric',
  minute: 'numeric',
});

export const usage = {
  usage: {
    title: 'Usage of all projects',
    show: 'Show usage and cost',
    period: 'Period',
    periods: { today: 'Today', week: '7 days', month: '30 days', year: 'Year' },
    measure: 'Measure',
    measures: { cost: 'Cost', tokens: 'Tokens' },
    today: 'Today',
    todayOf: (budget: string) => `Today, of ${budget}`,
    cacheHits: 'Cache hits',
    nothing: 'No requests in this period.',
    models: 'Models',
    purposes: 'Purposes',
    columns: ['Requests', 'In', 'Cached', 'Out', 'Cost'],
    kinds: { cached: 'Cached', fresh: 'In', output: 'Out', unpriced: 'Price unknown' },
    dollars: (amount: number) =>
      (amount > 0 && amount < 0.01 ? fractionsOfACent : dollars).format(amount),
    percent: (share: number) => `${Math.round(100 * share)}%`,
    date: (day: string) => date.format(new Date(`${day}T12:00`)),
    unknown: 'unknown',
    costUnknown: 'cost unknown',
    partlyKnown: (known: string) => `${known} + unknown`,
    peak: (amount: string) => `Up to ${amount} a day`,
    dayFigures: (day: string, cost: string, tokens: string, cached: string) =>
      `${day}: ${cost} · ${tokens} tokens · ${cached} cached`,
    estimated: (requests: number) =>
      `Tokens are estimated for ${count(requests, 'request')} that the provider did not count.`,
    noPrice: (model: string) => `The price of ${model} is unknown, so no budget counts it.`,
    setPrice: 'Set the price',
    priceOf: (model: string) => `Price of ${model}`,
    priceUnit: (model: string) => `US dollars for a million tokens of ${model}. 0 if it is free.`,
    prices: { input: 'In', output: 'Out', cacheRead: 'Cached' },
    budget: 'Budget',
    budgetMeaning: 'In US dollars. An agent that reaches it pauses until you let it go on.',
    budgetOverruled: "Saved, but this project's settings have a budget of their own, which wins.",
    perRun: 'Per run',
    perDay: 'Per day',
    noLimit: 'None',
  },
  endpoints: {
    add: 'Add an endpoint',
    meaning: 'A server or gateway of your own: llama.cpp, vLLM, LM Studio, Ollama and the like.',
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
