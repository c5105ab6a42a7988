import { SvelteMap } from 'svelte/reactivity';

/** Lists the key and the size of each stored field, the latest to be typed in first. */
const INDEX = 'typed';
/** Well under a browser's quota, so that the window's other settings still find room. */
const MOST = { fields: 300, characters: 2_000_000 };

/** What storage would not take, or has made room with. It lasts as long as the page. */
const unstored = new Map<string, string>();
const revisions = new SvelteMap<string, number>();
let revision = 0;

// Another tab has typed in a field.
addEventListener('storage', ({ key }) => key && revisions.set(key, ++revision));

/**
 * What a person has put in a field and not yet sent. It outlasts its component, a reload and a
 * restart, and all instances with one key share it. It is stored in the clear: a field for a key or
 * a password must not use it.
 */
export class Typed<Value> {
  #parsed: { json: string | null; value: Value };

  constructor(
    private readonly key: string,
    private readonly blank: Value,
  ) {
    this.#parsed = { json: null, value: blank };
  }

  get value(): Value {
    revisions.get(this.key);
    const json = unstored.get(this.key) ?? read(this.key);
    if (json !== this.#parsed.json) this.#parsed = { json, value: parse(json, this.blank) };
    return this.#parsed.value;
  }

  set value(value: Value) {
    const json = JSON.stringify(value);
    write(this.key, json === JSON.stringify(this.blank) ? undefined : json);
    revisions.set(this.key, ++revision);
  }

  clear(): void {
    this.value = this.blank;
  }
}

function read(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function parse<Value>(json: string | null, blank: Value): Value {
  try {
    const value: unknown = JSON.parse(json ?? 'null');
    const fits = typeof value === typeof blank && Array.isArray(value) === Array.isArray(blank);
    return fits && value !== null ? (value as Value) : blank;
  } catch {
    return blank;
  }
}

function write(key: string, json: string | undefined): void {
  if (json === undefined) unstored.delete(key);
  else unstored.set(key, json);
  try {
    localStorage.removeItem(key);
    const others = parse<[string, number][]>(read(INDEX), []).filter(([each]) => each !== key);
    const fits = json !== undefined && json.length <= MOST.characters;
    const index = withinBounds(fits ? [[key, json.length], ...others] : others);
    localStorage.setItem(INDEX, JSON.stringify(index));
    if (!fits) return;
    localStorage.setItem(key, json);
    unstored.delete(key);
  } catch {
    // Storage is full or turned off.
  }
}

/** Moves the fields that have gone longest untouched out of storage, and returns the rest. */
function withinBounds(index: [string, number][]): [string, number][] {
  let total = 0;
  return index.filter(([key, size], at) => {
    if (at < MOST.fields && (total += size) <= MOST.characters) return true;
    const json = read(key);
    if (json !== null) unstored.set(key, json);
    localStorage.removeItem(key);
    return false;
  });
}
