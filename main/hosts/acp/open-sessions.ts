import { randomUUID } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type * as acp from '@agentclientprotocol/sdk';
import { RequestError } from '@agentclientprotocol/sdk';
import pLimit from 'p-limit';
import type { Engine } from '../../compose';
import type { JsonObject } from '../../core/json';
import type { Choices } from '../../core/session-handle';
import { CoppiceError } from '../../core/text/phrase';
import { existingFolder } from '../../engine/workspace/projects';
import type { Editor } from './editor';
import { EditorSession } from './session';

/** From the command line. The choices are for new sessions. */
export interface Defaults {
  choices: Choices;
  maxRequests?: number;
  trustProject?: boolean;
}

type Place = Pick<acp.ResumeSessionRequest, 'cwd' | 'mcpServers'>;

const MOST_OPEN = 100;

/** Each has an engine of its own, so that its MCP servers reach no other, and end with it. */
export class OpenSessions {
  readonly #open = new Map<string, { session: EditorSession; engine: Engine; place: Place }>();
  readonly #inTurn = pLimit(1);

  constructor(
    private readonly engine: Engine,
    private readonly editor: Editor,
    private readonly defaults: Defaults,
  ) {}

  find(sessionId: string): EditorSession | undefined {
    return this.#open.get(sessionId)?.session;
  }

  get(sessionId: string): EditorSession {
    const session = this.find(sessionId);
    if (session) return session;
    throw RequestError.sessionNotFound(sessionId);
  }

  create({ cwd, mcpServers }: Place): Promise<EditorSession> {
    return this.#inTurn(() => this.#start({ cwd, mcpServers }));
  }

  resume({ sessionId, cwd, mcpServers = [] }: acp.ResumeSessionRequest): Promise<EditorSession> {
    return this.#inTurn(async () => {
      const [open, place] = [this.#open.get(sessionId), { cwd, mcpServers }];
      if (open && isDeepStrictEqual(open.place, place)) return open.session;
      const folder = await existingFolder(absolute(cwd));
      const saved = await this.engine.connectHost().call('session/list', { folder });
      const found = saved.find(({ id }) => id === sessionId);
      if (!found) throw RequestError.sessionNotFound(sessionId);
      if (found.cwd && found.cwd !== folder)
        throw CoppiceError.usage`That session works in ${found.cwd}. Open that folder to go on with it.`;
      await this.#close(sessionId);
      return this.#start(place, sessionId);
    });
  }

  close(sessionId: string): Promise<void> {
    return this.#inTurn(() => this.#close(sessionId));
  }

  async closeAll(): Promise<void> {
    await this.#inTurn(() =>
      Promise.allSettled([...this.#open.keys()].map((id) => this.#close(id))),
    );
  }

  async #close(sessionId: string): Promise<void> {
    const open = this.#open.get(sessionId);
    this.#open.delete(sessionId);
    open?.session.abandon();
    await open?.engine.close();
  }

  async #start(place: Place, resume?: string): Promise<EditorSession> {
    if (this.#open.size >= MOST_OPEN)
      throw CoppiceError.usage`${MOST_OPEN} sessions are open. Close one first.`;
    const folder = absolute(place.cwd);
    const entries = Object.fromEntries(
      (place.mcpServers ?? []).map((each) => [each.name, entryFor(each)]),
    );
    const engine = this.engine.withServers({
      source: this.editor.name,
      owner: randomUUID(),
      entries,
    });
    try {
      const client = engine.connectHost();
      const { sessionId } = await client.call('session/start', {
        ...this.defaults,
        ...(resume && { resume, choices: undefined }),
        folder,
        unattended: true,
        staysOpen: true,
        piped: false,
      });
      const session = await EditorSession.open(sessionId, folder, client, this.editor);
      this.#open.set(sessionId, { session, engine, place });
      return session;
    } catch (error) {
      await engine.close();
      throw error;
    }
  }
}

export function absolute(cwd: string): string {
  if (isAbsolute(cwd)) return cwd;
  throw CoppiceError.usage`The folder "${cwd}" is not an absolute path.`;
}

function entryFor(server: acp.McpServer): JsonObject {
  const record = (pairs: { name: string; value: string }[]) =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  return 'url' in server
    ? { type: server.type, url: server.url, headers: record(server.headers) }
    : { command: server.command, args: server.args, env: record(server.env) };
}
