import { randomUUID } from 'node:crypto';
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectIdOf } from '../../../main/platform/config/home';

export const user = (text) => ({
  type: 'message',
  message: { role: 'user', content: [{ type: 'text', text }] },
  author: 'owner',
});

const reply = (content) => ({
  type: 'message',
  message: { role: 'assistant', content, model: 'test/scripted', api: 'openai-chat', stop: 'end' },
});

export const assistant = (text) => reply([{ type: 'text', text }]);

/** A call and its result. Arguments that are a string stand as the model wrote them. */
export function exchange(name, args, text, more = {}) {
  const id = randomUUID();
  const written = typeof args === 'string' ? args : JSON.stringify(args);
  const result = { role: 'tool', callId: id, name, content: [{ type: 'text', text }] };
  return [
    reply([{ type: 'tool_call', id, name, arguments: written }]),
    { type: 'message', message: { ...result, isError: false, ...more } },
  ];
}

/** Saves a finished session. Its entries are `e0`, `e1` and so on, after a title. */
export function saveSession(world, title, bodies, options = {}) {
  const { project = world.project, cwd = project, at = Date.now() } = options;
  const id = randomUUID();
  const folder = join(world.home, 'projects', projectIdOf(project), 'sessions');
  const entries = [...bodies, { type: 'run_end', cause: 'done' }].map(
    ({ type, ...body }, index) => ({
      type,
      id: `e${index}`,
      parentId: index === 0 ? 'title' : `e${index - 1}`,
      at,
      ...body,
    }),
  );
  const lines = [
    { type: 'session', version: 1, id, createdAt: at, cwd },
    { type: 'title', id: 'title', parentId: null, at, title },
    ...entries,
  ];
  const path = join(folder, `${id}.jsonl`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  utimesSync(path, at / 1000, at / 1000);
  return { id, path };
}

export function search(client, words, params = {}) {
  const found = [];
  return new Promise((resolve, reject) => {
    const take = (event) => {
      if (event.type === 'found') found.push(event.session);
      if (event.type === 'end') resolve({ found, ...event });
    };
    client.subscribe('history/search', { words, limit: 50, ...params }, take).catch(reject);
  });
}

export async function exported(client, sessionId) {
  const { head, parts } = await client.call('history/export', { sessionId });
  const texts = parts.map((part) => client.call('history/exportPart', { sessionId, ...part }));
  return head + (await Promise.all(texts)).join('');
}

/** The summaries that a window would have, by id. */
export async function watchOverview(engine, world) {
  const summaries = new Map();
  const client = engine.connect();
  await client.call('project/add', { folder: world.project });
  await client.subscribe('overview', {}, (event) => {
    for (const session of event.sessions ?? []) summaries.set(session.id, session);
    if (event.type === 'session_gone') summaries.delete(event.sessionId);
  });
  return summaries;
}
