import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { program } from '../../plugins/mcp/support';
import { schemaProblems } from '../../support/acp-schema';
import { createWorld } from '../../support/agent';
import { calls, FAILING_PROJECT, FIX, jsonLines, says } from '../../support/world';

const INSTALLED = process.env.COPPICE_TEST_AGENTS;

test.runIf(INSTALLED)(
  'acpx drives coppice acp, and every message fits the schema',
  { timeout: 600_000 },
  async () => {
    const steps = [];
    const world = await createWorld({
      files: FAILING_PROJECT,
      models: ['scripted', 'other'],
      settings: { permissions: { mode: 'review' } },
      script: () => steps.shift(),
    });
    const wire = world.path('../wire');
    mkdirSync(wire);
    const tapped = [
      process.execPath,
      join(import.meta.dirname, 'tap.mjs'),
      wire,
      ...world.command,
      'acp',
    ];
    const agent = tapped.map((word) => JSON.stringify(word)).join(' ');
    world.command = [
      process.execPath,
      join(INSTALLED, 'bin', 'acpx'),
      '--agent',
      agent,
      '--ttl',
      '1',
    ];
    async function acpx(args, expected = 0) {
      const { status, stdout, stderr } = await world.run(args);
      expect(status, stdout + stderr).toBe(expected);
      return stdout;
    }

    const server = {
      name: 'mine',
      ...program(['where']),
      env: [{ name: 'PIDS', value: world.path('../pids') }],
    };
    world.write('../servers.json', JSON.stringify({ mcpServers: [server] }));
    steps.push(calls('mcp__mine__where'), ...FIX);
    const flags = [
      '--approve-all',
      '--model',
      'test/other',
      '--mcp-config',
      world.path('../servers.json'),
    ];
    expect(await acpx([...flags, 'exec', 'Fix it'])).toContain('`sum` subtracted');
    expect([
      world.read('sum.js'),
      world.results[0],
      world.model.requests.at(-1).body.model,
    ]).toEqual([expect.stringContaining('a + b'), expect.stringContaining(world.project), 'other']);

    steps.push(calls('bash', { command: 'touch denied' }), says('Refused'));
    await acpx(['--deny-all', 'exec', 'Touch it'], 5);
    expect(world.has('denied')).toBe(false);

    await acpx(['sessions', 'new']);
    steps.push(calls('bash', { command: 'touch begun; sleep 600' }));
    const cancelled = acpx(['--approve-all', '--format', 'json', 'prompt', 'Remember 42']);
    await expect.poll(() => world.has('begun'), { timeout: 120_000 }).toBe(true);
    await acpx(['cancel']);
    expect(await cancelled).toContain('"stopReason":"cancelled"');

    // Once the process that holds the session has gone, the next prompt must open it again.
    await expect
      .poll(() => acpx(['--format', 'json', 'status']), { timeout: 120_000 })
      .not.toMatch(/"(running|alive)"/);
    steps.push(says('It was 42'));
    expect(await acpx(['prompt', 'What was it?'])).toContain('It was 42');
    expect(world.model.requests.at(-1).userTexts.join()).toContain('Remember 42');
    expect(await acpx(['sessions', 'list'])).toContain('Fix it');
    await acpx(['sessions', 'close']);

    const connections = readdirSync(wire).map((name) => jsonLines(world.read(`../wire/${name}`)));
    expect(connections.flatMap(schemaProblems)).toEqual([]);
    const methods = connections.flat().map(({ method }) => method);
    for (const name of [
      'new',
      'prompt',
      'update',
      'request_permission',
      'cancel',
      'resume',
      'list',
      'set_config_option',
    ])
      expect(methods).toContain(`session/${name}`);
  },
);
