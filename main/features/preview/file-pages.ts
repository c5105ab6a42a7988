// Serves `file:` addresses from an origin of their own. The browser is never let at the disk, so
// each file that a page loads is judged as a read.
import { randomBytes } from 'node:crypto';
import type { IncomingMessage, RequestListener } from 'node:http';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf } from '../../core/text/phrase';
import { inquire, secretsOf } from '../../engine/permissions/policy';
import type { Session } from '../../engine/session/session';
import { createFileAccess } from '../../platform/files/access';
import { encodingsIn } from '../../platform/files/declared-encodings';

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
  /** A secret, so that no other page can lead to a file. */
  readonly hostname = `files-${randomBytes(16).toString('hex')}.localhost`;
  /** Real paths about which the user has been asked, or which they have chosen. */
  readonly #granted = new Set<string>();

  constructor(private readonly driver: () => Session) {}

  addressOf({ pathname, search, hash }: URL): string {
    return `http://${this.hostname}${pathname}${search}${hash}`;
  }

  async grant(url: URL): Promise<void> {
    this.#granted.add(await this.#files().realPath(fileURLToPath(url)));
  }

  readonly serve: RequestListener = (request, response) => {
    void this.#answer(request)
      .catch((error: unknown) => refusal(404, messageOf(error)))
      .then(({ status, type, body }) => {
        const headers = { 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' };
        response.writeHead(status, { ...headers, ...(type && { 'content-type': type }) }).end(body);
      });
  };

  async #answer({ url = '', headers }: IncomingMessage): Promise<Answer> {
    const isFromHere = /^(none|same-origin)$/.test(String(headers['sec-fetch-site']));
    if (!isFromHere) return refusal(403, 'Only a file may load a file.');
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
