// A server of the protocol's version 2026-07-28, by the SDK that implements it. With `reject` it
// does not also serve the earlier versions, as it does by default.
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

function createServer() {
  const server = new McpServer({ name: 'newer', version: '1.0.0' });
  server.registerTool('shout', { inputSchema: z.object({ text: z.string() }) }, ({ text }) => ({
    content: [{ type: 'text', text: text.toUpperCase() }],
  }));
  return server;
}

/** For `serveOnLoopback`. */
export function answerOverHttp(legacy) {
  const handler = createMcpHandler(createServer, { legacy });
  return async ({ method, url, headers, body }, response) => {
    const init = { method, headers, body: body || undefined };
    const answer = await handler.fetch(new Request(`http://${headers.host}${url}`, init));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  };
}

if (process.argv[1] === import.meta.filename) serveStdio(createServer, { legacy: process.argv[2] });
