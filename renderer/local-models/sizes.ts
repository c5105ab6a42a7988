import { language, t } from '../locale';

export const whole = (amount: number) => Math.round(amount).toLocaleString(language);

/** A size in powers of ten, as Ollama counts. */
export function size(bytes: number): string {
  if (bytes >= 1e11) return t.wizard.size(whole(bytes / 1e9), 'GB');
  if (bytes >= 1e9) return t.wizard.size((bytes / 1e9).toFixed(1), 'GB');
  return t.wizard.size(bytes >= 1e7 ? whole(bytes / 1e6) : (bytes / 1e6).toFixed(1), 'MB');
}

/** A size in powers of two, as memory is sold. */
export function memorySize(bytes: number): string {
  return t.wizard.size(whole(bytes / 2 ** 30), 'GB');
}

/** A time in whole seconds, for a figure that ticks. */
export function elapsed(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return t.time.seconds(String(seconds));
  return t.time.minutes(Math.floor(seconds / 60), seconds % 60);
}
