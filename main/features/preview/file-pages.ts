// Serves `file:` addresses from an origin of their own. The browser is never let at the disk, so
// each file that a page loads is judged as a read.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { connect, type Socket } from 'node:net';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf } from '../../core/text/phrase';
import { inquire, secretsOf } from '../../engine/permissions/policy';
import type { Session } from '../../engine/session/session';
import { createFileAccess } from '../../platform/files/access';
import { encodingsIn } from '../../platform/files/declared-encodings';
import { boundPort } from '../../platform/network/loopback';
import { decide } from '../../platform/permissions/decide';
import { knownKeys } from '../../platform/secrets/known-keys';
import { guardedFiles } from '../../platform/secrets/tool-guards';

interface Answer {
  status: number;
  type: string;
  body: string | Uint8Array;
}

const TYPES: Record<string, string> = {
  ...{ '.html': 'text/html', '.htm': 'text/html', '.xhtml': 'application/xhtml+xml' },
  ...{ '.js': 'text/javascript', '.mjs': 'text/javascript', '.css': 'text/css' },
  ...{ '.json': 'application/json', '.svg': 'image/svg+xml', '.wasm': 'application/wasm' },
};
const ORIGINS = /http:\/\/files-[\da-f]{32}\.localhost/g;

/** Puts `file://` back in the addresses in a text. */
export function withFileAddresses(text: string): string {
  return text.replace(ORIGINS, 'file://');
}

export class FilePages {
  /** A secret, since any program on this machine can connect. */
  readonly hostname = `files-${randomBytes(16).toString('hex')}.localhost`;
  /** Real paths about which the user has been asked, or which they have chosen. */
  readonly #granted = new Set<string>();
  #server: Promise<Server> | undefined;

  constructor(private readonly driver: () => Session) {}

  addressOf({ pathname, search, hash }: URL): string {
    return `http://${this.hostname}${pathname}${search}${hash}`;
  }

  async grant(url: URL): Promise<void> {
    this.#granted.add(await this.#files().realPath(fileURLToPath(url)));
  }

  async connect(): Promise<Socket> {
    return connect(boundPort(await (this.#server ??= this.#listen())), '127.0.0.1');
  }

  async close(): Promise<void> {
    (await this.#server)?.close().closeAllConnections();
  }

  async #listen(): Promise<Server> {
    const server = createServer((request, response) => {
      void this.#answer(request)
        .catch((error: unknown) => refusal(404, messageOf(error)))
        .then(({ status, type, body }) => {
          const headers = { 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' };
          response
            .writeHead(status, { ...headers, ...(type && { 'content-type': type }) })
            .end(body);
        });
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
  }

  async #answer({ url = '', headers }: IncomingMessage): Promise<Answer> {
    const isFromHere = /^(none|same-origin)$/.test(String(headers['sec-fetch-site']));
    if (headers.host !== this.hostname || !isFromHere)
      return refusal(403, 'Only a file may load a file.');
    const files = this.#files();
    const path = fileURLToPath(`file://${url}`);
    const { workspace, handle: session, outputFolder } = this.driver();
    const { question, policy } = await inquire(
      { id: '', name: 'browser', kind: 'read', args: {}, paths: [path] },
      { workspace, session, readable: [outputFolder, ...workspace.readable] },
    );
    const { decision, source, reason } = decide(question, policy);
    const real = await files.realPath(path);
    // A mode that asks about every read has asked about the call.
    const isAnswered = decision === 'ask' && (source === 'mode' || this.#granted.has(real));
    if (decision !== 'allow' && !isAnswered) return refusal(403, String(reason));

    const bytes = await files.read(path);
    const type = TYPES[extname(path).toLowerCase()];
    const decoded = await files.decode(bytes, { path });
    if (!decoded) return { status: 200, type: type ?? '', body: bytes };
    const body = knownKeys.mask(decoded.text);
    return { status: 200, type: `${type ?? 'text/plain'}; charset=utf-8`, body };
  }

  #files() {
    const { workspace } = this.driver();
    const files = createFileAccess({
      cwd: workspace.cwd,
      signal: new AbortController().signal,
      mayRead: () => Promise.resolve(false),
      encodingsOf: encodingsIn(workspace),
    });
    return guardedFiles(files, () => secretsOf(workspace));
  }
}

function refusal(status: number, reason: string): Answer {
  return { status, type: 'text/plain; charset=utf-8', body: reason };
}
