import { language, t } from '../locale';

const compact = new Intl.NumberFormat(language, { notation: 'compact', maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat(language, { numeric: 'auto' });
const MINUTES_IN = { year: 525_600, month: 43_200, day: 1440, hour: 60, minute: 1 };

export function shortCount(amount: number): string {
  return compact.format(amount).replace('K', 'k');
}

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds >= 60) return t.time.minutes(Math.floor(seconds / 60), seconds % 60);
  return t.time.seconds(seconds >= 10 ? String(seconds) : (milliseconds / 1000).toFixed(1));
}

export function ago(time: number, now: number): string {
  for (const [unit, minutes] of Object.entries(MINUTES_IN)) {
    const amount = Math.floor((now - time) / 60_000 / minutes);
    if (amount > 0) return relative.format(-amount, unit as keyof typeof MINUTES_IN);
  }
  return t.time.now;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function countLines(text: string): number {
  return text.trimEnd().split('\n').length;
}

/** Spells out characters that are invisible, or that make text read in another order than it runs. */
export function revealHidden(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u200b\u2060\ufeff\p{Bidi_Control}]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    return `⟨U+${code}⟩`;
  });
}
