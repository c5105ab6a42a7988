// Coppice as the agent of an editor: version 1 of the Agent Client Protocol.
import { realpath } from 'node:fs/promises';
import type * as acp from '@agentclientprotocol/sdk';
import { agent, PROTOCOL_VERSION, RequestError } from '@agentclientprotocol/sdk';
import { version } from '../../../package.json';
import type { Engine } from '../../compose';
import type { Client } from '../../contract';
import { CoppiceError, wordsOf } from '../../core/text/phrase';
import { codeOf, ignoreMissing } from '../../platform/files/entries';
import { say } from '../speech';
import { Editor } from './editor';
import { absolute, OpenSessions, type Defaults } from './open-sessions';

type Handler<Params, Result> = (params: Params, signal: AbortSignal) => Promise<Result>;

const PAGE = 100;
const CAPABILITIES: acp.AgentCapabilities = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  mcpCapabilities: { http: true, sse: true },
  sessionCapabilities: { list: {}, resume: {}, close: {}, delete: {}, title: {} },
};

/** `ended` gives the reason, once every session has been closed. */
export function serveEditor(engine: Engine, stream: acp.Stream, defaults: Defaults) {
  const client = engine.connectHost();
  const editor = new Editor(() => connection.client);
  const sessions = new OpenSessions(engine, editor, defaults);

  const connection: acp.AgentConnection = agent({ name: 'coppice' })
    .onRequest('initialize', ({ params }) => {
      editor.introduce(params);
      return {
        protocolVersion: PROTOCOL_VERSION,
        agentInfo: { name: 'coppice', title: 'Coppice', version },
        agentCapabilities: CAPABILITIES,
        authMethods: [],
      };
    })
    .onRequest(
      'session/new',
      handling(async (params) => {
        const session = await sessions.create(params);
        return { sessionId: session.sessionId, ...session.introduce() };
      }),
    )
    .onRequest(
      'session/load',
      handling(async (params) => {
        const session = await sessions.resume(params);
        await session.replay();
        return session.introduce();
      }),
    )
    .onRequest(
      'session/resume',
      handling(async (params) => (await sessions.resume(params)).introduce()),
    )
    .onRequest(
      'session/list',
      handling((params) => list(client, params)),
    )
    .onRequest(
      'session/prompt',
      handling(async ({ sessionId, prompt }, signal) => ({
        stopReason: await sessions.get(sessionId).prompt(prompt, signal),
      })),
    )
    .onNotification('session/cancel', ({ params }) => sessions.find(params.sessionId)?.cancel())
    .onRequest(
      'session/set_mode',
      handling(async ({ sessionId, modeId }) => {
        await sessions.get(sessionId).options.set('mode', modeId);
        return {};
      }),
    )
    .onRequest(
      'session/set_config_option',
      handling(async ({ sessionId, configId, value }) => {
        const { options } = sessions.get(sessionId);
        await options.set(configId, String(value));
        return { configOptions: options.all };
      }),
    )
    .onRequest(
      'session/set_title',
      handling(async ({ sessionId, title }) => ({
        title: await sessions.get(sessionId).rename(title),
      })),
    )
    .onRequest(
      'session/close',
      handling(async ({ sessionId }) => {
        await sessions.close(sessionId);
        return {};
      }),
    )
    .onRequest(
      'session/delete',
      handling(async ({ sessionId }) => {
        // It stays open if it cannot be deleted, as while the window runs it.
        const open = sessions.find(sessionId);
        await open?.cancel();
        await (open?.client ?? client)
          .call('history/delete', { sessionId })
          .catch((error: unknown) => {
            if (codeOf(error) !== 'not_found') throw error;
          });
        await sessions.close(sessionId);
        return {};
      }),
    )
    .connect(stream);

  const ended = connection.closed
    .then(() => sessions.closeAll())
    .then((): unknown => connection.signal.reason);
  return { ended, close: () => connection.close() };
}

/** Editors show an error's message, and the SDK would put only "Internal error" there. */
function handling<Params, Result>(handler: Handler<Params, Result>) {
  return async ({ params, signal }: { params: Params; signal: AbortSignal }): Promise<Result> => {
    try {
      return await handler(params, signal);
    } catch (error) {
      if (error instanceof RequestError) throw error;
      const codes: Record<string, number> = { usage: -32602, not_found: -32002 };
      throw new RequestError(codes[String(codeOf(error))] ?? -32603, say(wordsOf(error)));
    }
  };
}

async function list(
  client: Client,
  { cwd, cursor }: acp.ListSessionsRequest,
): Promise<acp.ListSessionsResponse> {
  const folder = cwd ? await realpath(absolute(cwd)).catch(ignoreMissing) : undefined;
  if (cwd && !folder) return { sessions: [] };
  const all = (await client.call('session/list', { folder })).filter(
    (each) => each.title && each.cwd && !each.archived && (!folder || each.cwd === folder),
  );
  const start = cursor ? all.findIndex(({ id }) => id === cursor) : 0;
  if (start < 0) throw CoppiceError.usage`That page of the list is gone. Start from the first.`;
  const sessions = all.slice(start, start + PAGE).map((each) => ({
    sessionId: each.id,
    cwd: cwd ?? each.cwd,
    title: each.title,
    updatedAt: new Date(each.updatedAt).toISOString(),
  }));
  return { sessions, nextCursor: all[start + PAGE]?.id };
}
