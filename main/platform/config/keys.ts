import { writeFile } from 'node:fs/promises';
import { parseEnv } from 'node:util';
import { CoppiceError, type Words } from '../../core/text/phrase';
import { writeAtomically } from '../files/atomic-write';
import { codeOf, ignoreMissing } from '../files/entries';
import { withLock } from '../files/lock';
import { readTextFile } from '../files/text-file';
import { Keychain } from '../secrets/keychain';
import type { Environment, Home } from './home';

const TEMPLATE = `# Keys for Coppice. A variable in the environment wins over a line here; a blank one is unset.
ANTHROPIC_API_KEY=
OPENAI_API_KEY=
OPENROUTER_API_KEY=
CMD_API_KEY=
`;

/** From strongest to weakest. */
const SOURCES = ['environment', 'file', 'keychain'] as const;
export type KeySource = (typeof SOURCES)[number];

/** The environment, the home folder's `.env`, the keychain. None is put into `process.env`. */
export class Variables {
  // Private, so that no key comes along if this is ever printed or sent.
  readonly #values: Record<KeySource, Environment>;

  private constructor(
    values: Record<KeySource, Environment>,
    readonly file: string,
    readonly warnings: Words[],
  ) {
    this.#values = values;
  }

  static async load(home: Home, environment: Environment): Promise<Variables> {
    const [text = '', { keys, warnings }] = await Promise.all([
      readTextFile(home.keysFile).catch(ignoreMissing),
      new Keychain(home, environment).read(),
    ]);
    const values = { environment, file: parseLines(text), keychain: keys };
    return new Variables(values, home.keysFile, warnings);
  }

  get environment(): Environment {
    return this.#values.environment;
  }

  get savedNames(): string[] {
    return Object.keys({ ...this.#values.file, ...this.#values.keychain });
  }

  get(name: string): string | undefined {
    return this.everyValue(name)[0];
  }

  /** The one that counts comes first. */
  everyValue(name: string): string[] {
    return SOURCES.flatMap((source) => this.#valueIn(source, name) || []);
  }

  sourceOf(name: string): KeySource | undefined {
    return SOURCES.find((source) => this.#valueIn(source, name));
  }

  isFromEnvironment(name: string): boolean {
    return this.sourceOf(name) === 'environment';
  }

  /** As if the environment held this value. */
  with(name: string, value: string): Variables {
    const environment = { ...this.#values.environment, [name]: value };
    return new Variables({ ...this.#values, environment }, this.file, this.warnings);
  }

  #valueIn(source: KeySource, name: string): string {
    const value = this.#values[source][name];
    return typeof value === 'string' ? value.trim() : '';
  }
}

// Line by line, because on Node 20 a blank value or a stray line swallows the line after it.
function parseLines(text: string): Environment {
  const assignments = text.split(/\r\n?|\n/).filter((line) => /^\s*(export\s+)?\w+\s*=/.test(line));
  return Object.fromEntries(assignments.flatMap((line) => Object.entries(parseEnv(line.trim()))));
}

export async function createKeysFile(file: string): Promise<void> {
  try {
    await writeFile(file, TEMPLATE, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

export function checkKey(key: string): void {
  if (!/^[\x21-\x7e]+$/.test(key) || /["'`#]/.test(key))
    throw CoppiceError.usage`That is not a key: it has spaces, quotes or other symbols.`;
}

/** Puts a key into the keychain, else into `.env`, and leaves no older one to hide it. */
export async function saveKey(home: Home, environment: Environment, name: string, key: string) {
  checkKey(key);
  const keychain = new Keychain(home, environment);
  await withLock(home.keysFile, async () => {
    const inKeychain = await keychain.save(name, key);
    await setLine(home.keysFile, name, inKeychain ? '' : key);
    if (!inKeychain) await keychain.remove(name);
  });
}

export function removeKey(home: Home, environment: Environment, name: string): Promise<void> {
  return withLock(home.keysFile, async () => {
    await setLine(home.keysFile, name, '');
    await new Keychain(home, environment).remove(name);
  });
}

async function setLine(file: string, name: string, value: string): Promise<void> {
  const text = (await readTextFile(file).catch(ignoreMissing)) ?? TEMPLATE;
  const assignment = new RegExp(
    `^([ \\t]*(?:export[ \\t]+)?${name})[ \\t]*=.*?([ \\t]+#.*)?$`,
    'gm',
  );
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  let updated = text.replace(assignment, (_, start: string, comment?: string) =>
    [start, '=', value, comment].join(''),
  );
  if (value && !assignment.test(text)) {
    updated = `${text.trimEnd()}${newline}${name}=${value}${newline}`.trimStart();
  }
  await writeAtomically(file, updated, 0o600);
}
