// Puts what the engine says into the page's language as it arrives. The contract keeps Coppice's own
// words under these names, and nothing else is touched.
import { translateView } from '../../language/views';
import { language, say } from '../locale';
import type { View } from './contract';

const MESSAGES = new Set([
  'caveats',
  'error',
  'modelProblem',
  'problem',
  'problems',
  'reason',
  'statusItems',
  'warnings',
]);
/** Names that hold Coppice's words only within these lists. */
const MESSAGES_IN = new Map([
  ['findings', ['text']],
  ['items', ['description']],
  ['options', ['label', 'description']],
  ['problems', ['message']],
  ['questions', ['title', 'text']],
]);
/** These hold a model's, a file's or the user's data, under names of any kind. */
const OPAQUE = new Set(['args', 'hunks', 'inherited', 'outcome', 'own', 'preview', 'settings']);
/** Another machine's `Backend` sees to what is relayed. */
const UNWORDED = new Set(['remote/call', 'remote/topic', 'terminal']);

/** `name` is the command's or the topic's. */
export function translated(name: string, value: unknown): unknown {
  return language === 'en' || UNWORDED.has(name) ? value : walk(value, '', false);
}

function walk(value: unknown, name: string, isMessage: boolean): unknown {
  if (typeof value === 'string') return isMessage ? say(value) : value;
  if (typeof value !== 'object' || value === null || OPAQUE.has(name)) return value;
  if (Array.isArray(value)) return value.map((each) => walk(each, name, isMessage));
  if (name === 'view') return translateView(value as View, say);
  const isNotice = 'kind' in value && value.kind === 'notice';
  const holdsMessage = (key: string) =>
    MESSAGES.has(key) || !!MESSAGES_IN.get(name)?.includes(key) || (isNotice && key === 'text');
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, each]) => [key, walk(each, key, holdsMessage(key))]),
  );
}
