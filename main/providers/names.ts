// Finds a model in a provider's list, or the names that may have been meant.
import { msg, type Words } from '../core/text/phrase';
import type { Api, Settings } from '../platform/config/schema';
import type { ModelFacts } from './adapter';

const MOST_SUGGESTIONS = 5;
const LONGEST_COMPARED = 100;

/** Providers also take names that they do not list: aliases, and names with an option attached. */
export function findListed(models: ModelFacts[], id: string, api: Api): ModelFacts | undefined {
  const exact = models.find((model) => model.id === id);
  if (exact) return exact;
  if (api === 'ollama') return models.find((model) => ollamaName(model.id) === ollamaName(id));
  const withoutOption = id.replace(/^models\/|:[\w-]+$/g, '');
  const forms = [id, withoutOption, id.replace(/-latest$|(?<=^claude-[a-z]+-\d)-0$/, '')];
  return (
    models.find((model) => forms.includes(withoutSnapshot(model.id))) ??
    models.find((model) => model.id === withoutOption) ??
    // A gateway may list a whole family as `openai/*`.
    models.find((model) => model.id.endsWith('*') && id.startsWith(model.id.slice(0, -1)))
  );
}

interface Offering {
  name: string;
  api: string;
  kind: string;
  baseUrl?: string;
  keyName?: string;
  models: { id: string }[];
}

/** The full name at each provider that lists a model of this id. */
export function namesOf(id: string, providers: Offering[]): string[] {
  const found = providers.flatMap((provider) => {
    const listed = listedAs(id, provider);
    return listed ? [{ ...provider, listed }] : [];
  });
  // `openai` and `openai-chat` are two ways to one account.
  const accountOf = ({ name, kind, baseUrl, keyName }: Offering) =>
    kind === 'preset' && keyName ? `${keyName} ${baseUrl}` : name;
  return found
    .filter((each) => each === found.find((other) => accountOf(other) === accountOf(each)))
    .map(({ name, listed }) => `${name}/${listed}`);
}

/** Stricter than `findListed`: a provider that would merely take the name does not have the model. */
function listedAs(id: string, { api, models }: Offering): string | undefined {
  const ids = models.map((model) => model.id);
  if (ids.includes(id)) return id;
  if (api === 'ollama') return ids.find((each) => ollamaName(each) === ollamaName(id));
  return ids.some((each) => withoutSnapshot(each) === id) ? id : undefined;
}

/** A name from the settings, with its provider if it had none and only one has the model. */
export function completedName(name: string, providers: Offering[]): string {
  const [only = name, other] = name.includes('/') ? [] : namesOf(name, providers);
  return other ? name : only;
}

/** What `modelOverrides` says under the model's full name, over what it says under its id alone. */
export function overrideOf({ modelOverrides: all = {} }: Settings, name: string) {
  const id = name.slice(name.indexOf('/') + 1);
  const bare = id.includes('/') ? [] : [id.replace(/:latest$/, ''), id];
  const found = [...bare, name].flatMap((key) => (Object.hasOwn(all, key) && all[key]) || []);
  return found.length > 0 ? found.reduce((weaker, each) => ({ ...weaker, ...each })) : undefined;
}

/** OpenRouter's presets and Ollama's cloud models are in no list. */
export function isNeverListed(id: string): boolean {
  return /@preset\/|[:-]cloud$/.test(id);
}

function ollamaName(id: string): string {
  return id.toLowerCase().replace(/^(registry\.ollama\.ai\/)?library\/|:latest$/g, '');
}

function withoutSnapshot(id: string): string {
  return id.replace(/^models\/|-(\d{8}|\d{4}-\d\d-\d\d)$|:latest$/g, '');
}

/** The nearest first. Names that are far from it are left out. */
export function nearNames(typed: string, names: string[]): string[] {
  const wanted = typed.toLowerCase().slice(0, LONGEST_COMPARED);
  const scored = names.map((name) => {
    const whole = name.toLowerCase().slice(0, LONGEST_COMPARED);
    const forms = [whole, whole.replace(/^.*\/|:.*$/g, '')];
    const edits = Math.min(...forms.map((form) => editDistance(wanted, form)));
    return { name, edits: whole.includes(wanted) ? Math.min(edits, 1.5) : edits };
  });
  return scored
    .filter(({ edits }) => edits <= Math.max(2, wanted.length / 3))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ name }) => name);
}

/** "Did you mean …?", or failing that a few of the names. */
export function suggestion(typed: string, names: string[], prefix = ''): Words {
  const spell = (some: string[]) => some.map((name) => prefix + name).join(', ');
  const near = nearNames(typed, names);
  if (near.length > 0) return msg`Did you mean ${spell(near)}?`;
  const more = names.length - MOST_SUGGESTIONS;
  return msg`It has ${spell(names.slice(0, MOST_SUGGESTIONS))}${more > 0 ? msg` and ${more} more` : ''}.`;
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let at = 0; at < from.length; at++) {
    const next = [at + 1];
    for (let column = 0; column < to.length; column++) {
      const replaced = (row[column] ?? 0) + Number(from[at] !== to[column]);
      next.push(Math.min(replaced, (row[column + 1] ?? 0) + 1, (next[column] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}
