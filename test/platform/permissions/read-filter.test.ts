import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startAgent } from '../../support/agent';
import { calls } from '../../support/world';

const files = {
  'open.txt': 'MARK open',
  'api/.env': 'MARK denied',
  'private/notes.txt': 'MARK asked',
  'private/key.pem': 'MARK refused',
};
const permissions = {
  deny: ['read(**/.env)'],
  softDeny: ['read(*.pem)'],
  ask: ['read(private/**)'],
};

test('searches and mentions pass over what the read rules cover', async () => {
  const script = [calls('grep', { pattern: 'MARK' }), calls('glob', { pattern: '**/*' })];
  const agent = await startAgent({ files, settings: { permissions }, script });
  symlinkSync('api/.env', agent.world.path('alias.txt'));
  await agent.run('See @open.txt @api/.env @alias.txt @private/notes.txt');
  const [found, listed] = agent.world.results;
  const sent = agent.requests[0].userTexts.join();
  expect([found, sent].map((text) => text.match(/MARK \w+/g))).toEqual([
    ['MARK open'],
    ['MARK open'],
  ]);
  expect(listed).toContain('open.txt');
  expect(listed).not.toMatch(/\.env|private/);
});

test('an approved search sees its folder, but for what other rules cover', async () => {
  const script = [calls('grep', { pattern: 'MARK', path: 'private' })];
  const agent = await startAgent({ files, settings: { permissions }, script });
  await agent.send('Go');
  await agent.answer('allow');
  await agent.ended();
  expect(agent.world.results[0].match(/MARK \w+/g)).toEqual(['MARK asked']);
});
