// Writes the home of a new release: `COPPICE_TEST_WRITE_RELEASE=1 npx vitest run test/releases/write`.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { create } from 'tar';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { Agent, startEngine } from '../support/agent';
import { invite } from '../support/guests';
import { calls, says } from '../support/world';
import { add, cast, CREATE, does, mail, task } from '../features/teams/support';
import { archiveOf, worldOf } from './support';

const SETTINGS = `{
  // Comments and trailing commas are part of the format.
  "model": "openai-chat/scripted",
  "permissions": { "mode": "auto", "deny": ["read(secret.txt)"] },
  "sandbox": { "enabled": false },
  "plugins": { "settings": { "sample": { "greeting": "Hello" } } },
}
`;

test.runIf(process.env.COPPICE_TEST_WRITE_RELEASE)('the home of this release', async () => {
  const archive = archiveOf(version);
  expect(existsSync(archive), 'A home that was released is never written again').toBe(false);
  const lead = [
    { thinking: 'Look first.', ...calls('read', { path: 'price.txt' }) },
    calls('edit', { path: 'price.txt', old_string: '10', new_string: '12' }),
    calls('bash', { command: 'echo made > made.txt' }),
    calls('count_lines', { path: 'price.txt' }),
    says('The price is 12.'),
    CREATE,
    does(add('ada'), task({ title: 'Write the page', owner: 'ada' })),
  ];
  const ada = [
    does(task({ id: 1, status: 'in_progress' }), [
      'write',
      { path: 'page.txt', content: 'page\n' },
    ]),
    does(mail('lead', 'The page is drafted')),
  ];
  let isAssigned;
  const assigned = new Promise((resolve) => (isAssigned = resolve));
  const script = cast({ lead, ada: () => assigned.then(() => ada.shift() ?? says('Done.')) });
  const world = await worldOf(version, script);
  world.write('../.coppice/config.json', SETTINGS);
  world.write(
    '../.coppice/plugins/sample.ts',
    readFileSync(join(dirname(archive), 'sample-plugin.ts')),
  );
  world.write('../.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
  world.write('price.txt', '10\n');
  world.git('init', '-q', '-b', 'main', '--template=');
  world.commit();

  const engine = await startEngine(world);
  const worker = await Agent.open(world, engine, { focus: true });
  await worker.run('Raise the price');
  expect(worker.state.warnings).toEqual([]);
  await worker.client.call('settings/save', {
    folder: world.project,
    key: ['maxTurns'],
    value: 77,
  });
  const { threadId } = await worker.call('comments/begin', {
    path: 'price.txt',
    line: 1,
    quote: '12',
  });
  await worker.call('comments/add', { threadId, text: 'Is that in cents?' });

  const leader = await Agent.open(world, engine);
  await leader.run('Open the shop with a team');
  isAssigned();
  await expect.poll(() => JSON.stringify(leader.rows)).toContain('ada has finished');
  await leader.ended();
  const { link } = await invite(worker, 'reviewer');
  await engine.close();

  const facts = { at: Date.now(), worker: worker.id, leader: leader.id, token: link.split('=')[1] };
  world.write('../facts.json', JSON.stringify(facts));
  const filter = (path) => !path.includes('.coppice/cache');
  await create({ file: archive, cwd: world.root, gzip: true, portable: true, filter }, ['.']);
});
