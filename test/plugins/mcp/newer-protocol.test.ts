import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { serveOnLoopback } from '../../support/loopback';
import { calls, says } from '../../support/world';
import { answerOverHttp } from './newer-server.mjs';
import { startWith, viewOf } from './support';

const SCRIPT = join(import.meta.dirname, 'newer-server.mjs');

describe.each([
  ['stdio', (legacy) => ({ command: process.execPath, args: [SCRIPT].concat(legacy ?? []) })],
  ['HTTP', async (legacy) => ({ url: (await serveOnLoopback(answerOverHttp(legacy))).url })],
])('a server of the 2026 protocol, on %s', (_, serve) => {
  test('works as it comes', async () => {
    const script = [calls('mcp__newer__shout', { text: 'hello' }), says('Done')];
    const agent = await startWith({ newer: await serve() }, { script });
    await agent.run('Go');
    expect(agent.world.results).toEqual(['HELLO']);
  });

  test('is explained if it refuses the earlier versions', async () => {
    const agent = await startWith({ newer: await serve('reject') });
    expect(JSON.stringify(await viewOf(agent, '/mcp'))).toMatch(
      /It takes only a newer version of the protocol.*up to 2025-11-25/,
    );
  });
});
