// What COPPICE_DEBUG=1 shows: a line on stderr for each request, and the whole of it in a file.
import { appendFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { parseObject } from '../../core/json';
import { messageOf } from '../../core/text/phrase';
import type { Home } from '../config/home';
import { knownKeys, SOUNDS_SECRET } from '../secrets/known-keys';

const HIDDEN = '[hidden]';
/** Of a request's headers. A header of the user's own may hold a secret under any name. */
const PLAIN_HEADER =
  /^(accept|content-type|user-agent|originator|anthropic-(version|beta)|x-stainless-.*)$/;
/** Each request holds the whole conversation. Past this, a process logs no more bodies. */
const MOST_BODY_CHARACTERS = 200_000_000;

export class DebugLog {
  #file: string | undefined;
  readonly #inTurn = pLimit(1);
  #requests = 0;
  #bodyCharacters = 0;

  watch(fetch: typeof globalThis.fetch, home: Home): typeof fetch {
    return async (input, init) => {
      const [id, startedAt, method] = [++this.#requests, Date.now(), init?.method ?? 'GET'];
      const url = maskedAddress(new URL(input instanceof Request ? input.url : input));
      const headers = masked(new Headers(init?.headers), (name) => !PLAIN_HEADER.test(name));
      this.#write(home, { id, type: 'request', method, url, headers, body: this.#bodyOf(init) });
      const note = (outcome: string, details: object) => {
        const durationMs = Date.now() - startedAt;
        this.#write(home, { id, type: 'response', durationMs, ...details });
        print(`#${id} ${method} ${url}: ${outcome} after ${durationMs} ms`);
      };
      try {
        const response = await fetch(input, init);
        const { status } = response;
        note(String(status), { status, headers: masked(response.headers, soundsSecret) });
        return response;
      } catch (error) {
        note(messageOf(error), { error: messageOf(error) });
        throw error;
      }
    };
  }

  async flush(): Promise<void> {
    await this.#inTurn(() => undefined);
  }

  /** Only JSON is logged. A form is what a sign-in sends, with secrets that are not yet known. */
  #bodyOf({ body }: RequestInit = {}): unknown {
    if (typeof body !== 'string') return undefined;
    this.#bodyCharacters += body.length;
    if (this.#bodyCharacters > MOST_BODY_CHARACTERS) return '[left out: the log is full]';
    return parseObject(body);
  }

  #write(home: Home, record: object): void {
    const at = new Date().toISOString();
    if (!this.#file) {
      this.#file = join(home.debugFolder, `${at.replaceAll(':', '')}-${process.pid}.jsonl`);
      print(`requests are logged in ${this.#file}`);
    }
    const [file, line] = [this.#file, JSON.stringify(knownKeys.maskAll({ at, ...record }))];
    this.#inTurn(async () => {
      await mkdir(home.debugFolder, { recursive: true, mode: 0o700 });
      await appendFile(file, `${line}\n`, { mode: 0o600 });
    }).catch((error: unknown) => print(`cannot write the log: ${messageOf(error)}`));
  }
}

function print(line: string): void {
  process.stderr.write(`debug: ${knownKeys.mask(line).replace(/\p{Cc}/gu, ' ')}\n`);
}

/** By name too, since a key may be too short to be recognised by its value. */
function masked(headers: Headers, isSecret: (name: string) => boolean): Record<string, string> {
  return Object.fromEntries(
    [...headers].map(([name, value]) => [name, isSecret(name) ? HIDDEN : value]),
  );
}

function soundsSecret(name: string): boolean {
  return SOUNDS_SECRET.test(name);
}

function maskedAddress({ origin, pathname, searchParams }: URL): string {
  const query = [...searchParams].map(
    ([name, value]) => `${name}=${soundsSecret(name) ? HIDDEN : value}`,
  );
  return [origin + pathname, query.join('&')].filter(Boolean).join('?');
}
