// What a project may set before it is trusted. It is a list of what may pass, so that a setting
// that is added to Coppice later waits without anyone having to remember it here.
import { isObject, type JsonObject } from '../../core/json';
import { isStricter, type Mode } from '../../core/permissions';
import { DEFAULTS, providerOf, type Settings } from '../config/schema';

/** What the user has without the project. */
export interface Baseline {
  settings: Settings;
  hasProvider(name: string | undefined): boolean;
}

export interface WaitingSetting {
  /** Such as `permissions.allow`. */
  name: string;
  value: unknown;
}

const always = () => true;
const unlimitedIfZero = (limit: unknown) => (limit === 0 ? Infinity : Number(limit));

const HARMLESS = new Map<string, (value: unknown, user: Baseline) => boolean>([
  ['$schema', always],
  ['permissions.deny', always],
  ['permissions.softDeny', always],
  ['permissions.ask', always],
  ['tools.disabled', always],
  ['thinking', always],
  [
    'permissions.mode',
    (mode, { settings }) => {
      const own = settings.permissions?.mode ?? DEFAULTS.mode;
      // Plan mode runs commands in a read-only sandbox, about which these two would ask.
      if (mode === 'plan' && (own === 'review' || own === 'agent')) return false;
      return mode === own || isStricter(mode as Mode, own);
    },
  ],
  [
    'maxTurns',
    (limit, { settings }) =>
      unlimitedIfZero(limit) <= unlimitedIfZero(settings.maxTurns ?? DEFAULTS.maxTurns),
  ],
  [
    'maxRetries',
    (limit, { settings }) => Number(limit) <= (settings.maxRetries ?? DEFAULTS.maxRetries),
  ],
  ['model', (model, user) => user.hasProvider(providerOf(String(model)))],
]);

export function splitByTrust(
  project: Settings,
  user: Baseline,
): { harmless: Settings; waiting: WaitingSetting[] } {
  const waiting: WaitingSetting[] = [];
  const passes = (name: string, value: unknown) => {
    if (HARMLESS.get(name)?.(value, user)) return true;
    waiting.push({ name, value });
    return false;
  };
  const harmless: JsonObject = {};
  for (const [key, value] of Object.entries(project)) {
    if (isObject(value)) {
      const kept = Object.entries(value).filter(([inner, each]) => passes(`${key}.${inner}`, each));
      if (kept.length > 0) harmless[key] = Object.fromEntries(kept);
    } else if (passes(key, value)) harmless[key] = value;
  }
  return { harmless, waiting };
}
