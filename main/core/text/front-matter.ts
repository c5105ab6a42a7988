// Front matter is rarely valid YAML as a whole: `description: Use when: …` is the usual way to
// write it. So it is split into fields first, and only those that are needed are parsed.
import { msg, PhrasedError } from './phrase';

const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^(?:---+|\.\.\.)[ \t]*$/m;
const FIELD = /^["']?([A-Za-z][\w-]*)["']?[ \t]*:(.*)$/;
const LONGEST_FRONT_MATTER = 32_000;

export class FrontMatter {
  readonly body: string;
  readonly #fields = new Map<string, string>();
  /** The names of its fields, as they are written. */
  readonly names: string[] = [];

  constructor(written: string) {
    const text = written.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    const opening = OPENING.exec(text);
    const rest = text.slice(opening?.[0].length);
    const closing = opening && CLOSING.exec(rest);
    if (opening && !closing) throw new PhrasedError(msg`its front matter has no closing ---`);
    const head = rest.slice(0, closing?.index ?? 0);
    if (head.length > LONGEST_FRONT_MATTER)
      throw new PhrasedError(msg`its front matter is over 32 KB`);
    this.body = rest.slice(head.length + (closing?.[0].length ?? 0)).trim();
    this.#split(head);
  }

  /** For a file that need have none: what cannot be front matter is part of the body. */
  static ofAnyText(written: string): FrontMatter {
    try {
      return new FrontMatter(written);
    } catch {
      return new FrontMatter(`---\n---\n${written}`);
    }
  }

  /** On one line. Empty if the field is missing. */
  async text(key: string): Promise<string> {
    const raw = this.#raw(key);
    const parsed = /^\s*["'|>]/.test(raw) ? await parse(raw).catch(() => undefined) : undefined;
    return (typeof parsed === 'string' ? parsed : raw).replace(/\s+/g, ' ').trim();
  }

  /** For a field that holds one word, which a comment may follow. */
  async word(key: string): Promise<string> {
    return (await this.text(key)).replace(/(^| )#.*/, '').toLowerCase();
  }

  /** The items of a list, or the field's text as the only one. */
  async list(key: string): Promise<string[]> {
    const raw = this.#raw(key).replace(/(^|\s)#.*/g, '');
    if (!/^\s*(\[|- )/.test(raw)) return [(await this.text(key)).replace(/(^| )#.*/, '')];
    // A star would start an alias.
    const items = await parse(raw.replace(/(?<=[[,-] ?)\*(?=\s*(?:[,\]]|$))/gm, '"*"')).catch(
      () => undefined,
    );
    if (Array.isArray(items) && items.every((item) => typeof item === 'string')) return items;
    throw new PhrasedError(msg`"${key}" is not a list of names`);
  }

  /** The items of a list of globs or names, which is seldom valid YAML. Commas in braces stay. */
  items(key: string): string[] {
    const raw = this.#raw(key)
      .replace(/(^|\s)#.*/g, '')
      .trim();
    const list = /^\[([^]*)\]$/.exec(raw)?.[1] ?? raw;
    return (list.replace(/^\s*- |["']/gm, '').match(/(?:\{[^{}\n]*\}|[^,\n])+/g) ?? [])
      .map((item) => item.trim())
      .filter((item) => !/^(?:|[|>]-?|null|~)$/.test(item));
  }

  #raw(key: string): string {
    return this.#fields.get(plain(key)) ?? '';
  }

  #split(head: string): void {
    const lines = head.split('\n');
    const indent = lines.find((line) => line.trim())?.search(/\S/) ?? 0;
    let key: string | undefined;
    for (const indented of lines) {
      const line = indented.slice(Math.min(indent, Math.max(0, indented.search(/\S/))));
      const [, name, value = ''] = FIELD.exec(line) ?? [];
      if (name) this.names.push(name);
      if (name) this.#fields.set((key = plain(name)), value);
      else if (key && !line.startsWith('#'))
        this.#fields.set(key, `${this.#raw(key)}\n${line.replace(/^\t+/, '  ')}`);
    }
  }
}

/** `allowed-tools`, `allowed_tools` and `allowedTools` are one field. */
function plain(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, '');
}

async function parse(raw: string): Promise<unknown> {
  const yaml = await import('yaml');
  const options = { schema: 'failsafe', logLevel: 'error', maxAliasCount: 0 } as const;
  return (yaml.parse(`value: ${raw}`, options) as { value: unknown }).value;
}
