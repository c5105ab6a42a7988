import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const GIB = 2 ** 30;

/** A computer that has only the programs and files that are named. */
export function machineWith({ programs = {}, files = {}, ...facts } = {}) {
  return {
    platform: 'linux',
    architecture: 'x64',
    kernel: '6.8.0',
    memoryBytes: 16 * GIB,
    environment: {},
    userFolder: '/home/ada',
    find: async (name) => (name in programs ? `/usr/bin/${name}` : undefined),
    run: async (name, args) => programs[name]?.call?.(null, args) ?? programs[name],
    has: async (path) => path in files,
    read: async (path) => files[path],
    list: async () => [...new Set(Object.keys(files).map((path) => path.split('/')[4]))],
    ...facts,
  };
}

/** An Ollama for what the real one cannot be made to do. A route gives its lines. */
export async function serveOllama(routes = {}) {
  const requests = [];
  const usual = {
    '/api/version': () => [{ version: '0.24.0' }],
    '/api/tags': () => [{ models: [{ name: 'coder:latest', size: 5e9 }] }],
    '/api/show': () => [{ capabilities: ['tools'] }],
    '/api/ps': () => [{ models: [] }],
    '/api/generate': () => [{ done: true }],
  };
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || '{}');
    requests.push({ path: request.url, body });
    const lines = await { ...usual, ...routes }[request.url]?.(body);
    if (!lines) return void response.writeHead(404).end();
    response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    settings: { model: 'ollama/coder', providers: { ollama: { baseUrl: url } } },
  };
}
