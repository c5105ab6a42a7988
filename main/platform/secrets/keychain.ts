import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { isObject, parseObject } from '../../core/json';
import { msg, wordsOf, type Words } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import type { Environment, Home } from '../config/home';
import { ignoreMissing, succeeds } from '../files/entries';
import { writeJson } from '../files/json-file';

const SERVICE = 'Coppice';
// A locked keychain asks for its password, and there may be nobody to type it.
const PATIENCE_MS = 30_000;

/** By account. Each saved key gets a new account, so an answer never goes stale. */
const answers = new Map<string, Promise<string | null>>();

/**
 * The system's store of passwords. `keychain.json` lists what Coppice has put there, so that it
 * is never opened, nor its library loaded, for a user who keeps nothing in it.
 */
export class Keychain {
  constructor(
    private readonly home: Home,
    private readonly environment: Environment,
  ) {}

  /** Has the next read ask again, which gives the user another chance to unlock it. */
  static forgetAnswers(): void {
    answers.clear();
  }

  async read(): Promise<{ keys: Environment; warnings: Words[] }> {
    const keys: Environment = {};
    const warnings: Words[] = [];
    const readOne = async ([name, account]: [string, string]) => {
      const answer = answers.get(account) ?? this.#use(account, (entry) => entry.getPassword());
      answers.set(account, answer);
      try {
        keys[name] = (await answer) ?? undefined;
      } catch (error) {
        const remedy = msg`Unlock it, or set ${name} in the environment or in ${this.home.keysFile}.`;
        warnings.push(msg`Cannot read ${name} from the keychain: ${wordsOf(error)}. ${remedy}`);
      }
    };
    const accounts = this.#isReachable ? await this.#accounts() : [];
    await Promise.all([...accounts].map(readOne));
    return { keys, warnings };
  }

  /** Returns whether the keychain took it. */
  async save(name: string, key: string): Promise<boolean> {
    if (!this.#isReachable) return false;
    const account = `${name} ${randomBytes(4).toString('hex')}`;
    if (!(await succeeds(this.#use(account, (entry) => entry.setPassword(key))))) return false;
    answers.set(account, Promise.resolve(key));
    await this.#replace(name, account);
    return true;
  }

  remove(name: string): Promise<void> {
    return this.#replace(name, undefined);
  }

  get #isReachable(): boolean {
    return mayHaveKeychain(this.environment, process.platform);
  }

  async #replace(name: string, account: string | undefined): Promise<void> {
    const accounts = await this.#accounts();
    const old = accounts.get(name);
    if (old === account) return;
    if (account) accounts.set(name, account);
    else accounts.delete(name);
    await writeJson(this.home.keychainFile, { version: 1, accounts: Object.fromEntries(accounts) });
    if (!old || !this.#isReachable) return;
    // Off the list, an entry that cannot be deleted now is never read again.
    await this.#use(old, (entry) => entry.deletePassword()).catch(() => undefined);
  }

  async #accounts(): Promise<Map<string, string>> {
    const text = await readFile(this.home.keychainFile, 'utf8').catch(ignoreMissing);
    const { accounts } = parseObject(text ?? '') ?? {};
    const listed = Object.entries(isObject(accounts) ? accounts : {});
    return new Map(listed.map(([name, account]) => [name, String(account)]));
  }

  async #use<Result>(
    account: string,
    work: (entry: import('@napi-rs/keyring').AsyncEntry) => Promise<Result>,
  ): Promise<Result> {
    const { AsyncEntry } = await import('@napi-rs/keyring');
    // Otherwise Linux falls back on the kernel's keyring, which forgets everything at a restart.
    const entry = new AsyncEntry(SERVICE, account, { linux: { store: 'secret-service' } });
    return untilAborted(work(entry), AbortSignal.timeout(PATIENCE_MS));
  }
}

export function mayHaveKeychain(environment: Environment, platform: NodeJS.Platform): boolean {
  if (environment.COPPICE_KEYCHAIN === 'off') return false;
  // Elsewhere than on these two, it is a service of the desktop session.
  if (platform === 'darwin' || platform === 'win32') return true;
  return Boolean(environment.DBUS_SESSION_BUS_ADDRESS);
}
