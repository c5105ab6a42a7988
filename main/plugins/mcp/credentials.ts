// One file for each address that the user has signed in to. All processes of a home share it.
import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type {
  OAuthClientInformationMixed,
  OAuthTokens,
} from '@modelcontextprotocol/sdk/shared/auth.js';
import { isObject, type PluginHost } from '../../core/plugin';
import { parseValue } from '../../core/text/parse-value';
import type { Endpoint } from './settings';

export interface Credentials {
  client?: OAuthClientInformationMixed;
  /** The port that the client was registered with. */
  port?: number;
  tokens?: OAuthTokens;
}

export class CredentialFile {
  readonly #path: string;

  constructor(
    private readonly host: PluginHost,
    private readonly name: string,
    { url, oauth }: Endpoint,
  ) {
    // By address too, so that a project's server of the same name never gets the user's token.
    const digest = createHash('sha256').update(JSON.stringify([name, url, oauth.clientId]));
    this.#path = join(host.folders.data, `${digest.digest('hex').slice(0, 32)}.json`);
  }

  /** A file that is missing or damaged means signing in again. */
  async read(): Promise<Credentials> {
    const saved = parseValue(await readFile(this.#path, 'utf8').catch(() => ''));
    return this.#masked(isObject(saved) && saved.version === 1 ? saved : {});
  }

  async write(credentials: Credentials): Promise<void> {
    const text = JSON.stringify({ ...this.#masked(credentials), version: 1 });
    const temporary = `${this.#path}.${randomUUID()}`;
    await mkdir(dirname(this.#path), { recursive: true, mode: 0o700 });
    await writeFile(temporary, text, { mode: 0o600, flush: true });
    await this.host.rename(temporary, this.#path);
  }

  remove(): Promise<void> {
    return rm(this.#path, { force: true });
  }

  #masked(credentials: Credentials): Credentials {
    const { tokens, client } = credentials;
    const secrets = [tokens?.access_token, tokens?.refresh_token, tokens?.id_token];
    for (const secret of [...secrets, client?.client_secret])
      if (typeof secret === 'string') this.host.keepSecret(`MCP ${this.name}`, secret);
    return credentials;
  }
}
