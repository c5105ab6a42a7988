// The client that the suite starts. All that speaks MCP is the built Coppice: this file only plays
// the user at the window, their browser, and a model that calls each tool once.
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import WebSocket from 'ws';
import { call, says, World } from '../../../support/world.ts';

const PATIENCE_MS = 60_000;
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const oauth = {
  clientId: given.client_id,
  clientSecret: given.client_secret,
  privateKey: given.private_key_pem,
  algorithm: given.signing_algorithm,
  ...(scenario.includes('client-credentials') && { grant: 'client_credentials' }),
  // The id that the suite expects. Nobody fetches it.
  ...(scenario.includes('cimd') && {
    clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
  }),
};

function script({ toolNames }, index) {
  const toolCalls = toolNames
    .filter((name) => name.startsWith('mcp__'))
    .map((name) => call(name, name.endsWith('add_numbers') ? { a: 2, b: 3 } : {}));
  return index === 0 && toolCalls.length > 0 ? { toolCalls } : says('Done.');
}

async function connect(link) {
  const { host, origin } = new URL(link);
  const socket = new WebSocket(`ws://${host}/ws`, `coppice.${/[\w-]+$/.exec(link)[0]}`, { origin });
  const listeners = [];
  socket.on('message', (data) => {
    const message = JSON.parse(data);
    listeners[message.id]?.(message);
  });
  await once(socket, 'open');
  const send = (type, name, params, listener) =>
    socket.send(JSON.stringify({ type, name, params, id: listeners.push(listener) - 1 }));
  return {
    subscribe: (name, params, listener) =>
      send('subscribe', name, params, ({ event }) => listener(event)),
    command: (name, params) =>
      new Promise((resolve, reject) =>
        send('command', name, params, ({ type, value, message }) =>
          type === 'error' ? reject(new Error(message)) : resolve(value),
        ),
      ),
  };
}

async function useServer(world) {
  const { command, subscribe } = await connect((await world.serve()).link);
  const { sessionId } = await command('session/start', {
    folder: world.project,
    choices: { mode: 'auto' },
  });
  const type = (text) => command('session/send', { sessionId, text });
  const ended = Promise.withResolvers();
  const seen = new Set();
  subscribe('session', { sessionId }, (event) => {
    if (event.type === 'run_end') ended.resolve();
    for (const { id, text, type, initial } of event.changes?.questions ?? []) {
      if (seen.has(id)) continue;
      seen.add(id);
      // The sign-in page sends the browser straight back. An empty answer takes the default.
      const [address] = /http:\/\/localhost\S+/.exec(text) ?? [];
      const answer = { confirm: 'yes', multiSelect: initial }[type] ?? '';
      const answering = address
        ? fetch(address)
        : command('question/answer', { sessionId, questionId: id, answer });
      answering.catch(console.error);
    }
  });
  const state = async () => (await type('/mcp')).view.rows[0][1].split(':')[0];
  while ((await state()) === 'connecting') await delay(50);
  if ((await state()) === 'needs a sign-in') await type('/mcp login');
  if ((await state()) !== 'connected') throw new Error((await type('/mcp')).view.rows.join());
  await type('Call each tool');
  await ended.promise;
  console.log(world.results.join('\n'));
}

const settings = { mcpServers: { suite: { url: process.argv.at(-1), oauth } } };
const world = await World.create({ git: false, script, settings });
world.environment.BROWSER = 'true';
try {
  const late = delay(PATIENCE_MS, undefined, { ref: false });
  await Promise.race([useServer(world), late.then(() => Promise.reject(new Error('Too slow.')))]);
} finally {
  await world.close();
}
