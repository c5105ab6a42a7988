import type { Language } from '../../language/languages';

const CURRENCY = { style: 'currency', currency: 'USD' } as const;

/** Figures and dates for the translations. */
export function formatsOf(language: Language) {
  const dollars = new Intl.NumberFormat(language, CURRENCY);
  const fractions = new Intl.NumberFormat(language, { ...CURRENCY, maximumSignificantDigits: 2 });
  const date = new Intl.DateTimeFormat(language, { month: 'short', day: 'numeric' });
  const time = { weekday: 'short', hour: 'numeric', minute: 'numeric' } as const;
  const [figures, moment] = [
    new Intl.NumberFormat(language),
    new Intl.DateTimeFormat(language, time),
  ];
  return {
    number: (amount: number) => figures.format(amount),
    moment: (at: number) => moment.format(at),
    date: (day: string) => date.format(new Date(`${day}T12:00`)),
    exactCost: (amount: number) =>
      (amount > 0 && amount < 0.01 ? fractions : dollars).format(amount),
    roughCost: (amount: number) =>
      amount > 0 && amount < 0.005 ? `<${dollars.format(0.01)}` : dollars.format(amount),
  };
}
