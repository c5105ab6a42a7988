import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LogFile } from '../../../main/platform/diagnostics/log-file';
import { createWorld, startAgent } from '../../support/agent';

test('the log is rotated, by whichever process finds it full', async () => {
  const folder = join((await createWorld({ git: false })).home, 'logs');
  const logs = [new LogFile(folder), new LogFile(folder)];
  for (let round = 0; round < 30; round++) {
    for (const log of logs)
      for (let each = 0; each < 10; each++) log.write('info', 'x'.repeat(9000));
    await Promise.all(logs.map((log) => log.flush()));
  }
  logs[0].write('error', 'The last\n2026-01-01 1 info forged');
  expect(await logs[0].lastLines(2)).toEqual([
    expect.stringMatching(/ error The last$/),
    '  2026-01-01 1 info forged',
  ]);
  const names = readdirSync(folder).filter((name) => name.endsWith('.log'));
  expect(names).toEqual(['coppice.1.log', 'coppice.2.log', 'coppice.log']);
  for (const name of names) expect(statSync(join(folder, name)).size).toBeLessThan(1_020_000);
});

test('diagnostics tell of a failed turn, and hold no key, secret or conversation', async () => {
  const key = 'sk-dummy-0123456789abcdef';
  const mcpServers = { docs: { command: 'true', args: ['--pin', 'hunter22'], disabled: true } };
  const { world } = await startAgent({
    script: [{ status: 400, error: `No such key: ${key}` }],
    settings: { mcpServers },
  });
  const environment = { TEST_KEY: key };
  expect(await world.run(['-p', 'My private plan'], { environment })).toMatchObject({ status: 1 });
  const { stdout } = await world.run(['diagnostics'], { environment });
  expect(stdout).toMatch(/^Coppice \d.*Node[^]*git version[^]*MCP servers: docs/);
  expect(stdout).toMatch(/A turn on test\/scripted failed: .*No such key/);
  for (const secret of [key, 'hunter22', 'private plan', world.root])
    expect(stdout + world.read('../.coppice/logs/coppice.log')).not.toContain(secret);
});
