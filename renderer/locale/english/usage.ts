import { count } from './count';

const CURRENCY = { style: 'currency', currency: 'USD' } as const;
const dollars = new Intl.NumberFormat('en', CURRENCY);
const fractionsOfACent = new Intl.NumberFormat('en', { ...CURRENCY, maximumSignificantDigits: 2 });
const date = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric' });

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
};
