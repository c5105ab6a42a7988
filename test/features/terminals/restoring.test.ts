import { cpSync, globSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';

const KEY = 'sk-terminal-0123456789abcdefghijklmn';

async function start(world) {
  const agent = await Agent.open(world, await startEngine(world));
  const shells = { agent, tabs: [] };
  await agent.client.subscribe(
    'terminals',
    { sessionId: agent.id },
    ({ tabs }) => (shells.tabs = tabs),
  );
  shells.open = (more) => agent.call('terminal/open', { columns: 20, rows: 5, ...more });
  shells.screen = async ({ id }) => {
    let screen;
    (
      await agent.client.subscribe(
        'terminal',
        { terminalId: id },
        (event) => (screen ??= event.screen),
      )
    )();
    return screen;
  };
  shells.run = async (tab, command, awaited) => {
    await agent.client.call('terminal/write', { terminalId: tab.id, data: `${command}\n` });
    await expect.poll(() => shells.screen(tab)).toContain(awaited);
  };
  return shells;
}

const filesOf = ({ environment }) =>
  globSync(join(environment.COPPICE_HOME, 'projects/*/terminals/*/*.json'));
const savedBy = (world) =>
  filesOf(world)
    .map((file) => readFileSync(file, 'utf8'))
    .join();

test('tabs, splits and scrollback come back after a restart, without keys, and go with their tab', async () => {
  const world = await createWorld();
  world.environment.OPENAI_API_KEY = KEY;
  const first = await start(world);
  const left = await first.open();
  const closed = await first.open();
  await first.open({ split: { from: left.id, side: 'right' } });
  await first.open({ split: { from: left.id, side: 'below' } });
  const coloured = `printf '${KEY.slice(0, 9)}\\033[31m${KEY.slice(9)}\\n'`;
  world.write(
    'print.sh',
    `${coloured}; printf '\\033[32mgreen\\033[0m\\n'; seq 50; printf '\\033[?1049h\\033[?1000hfull'`,
  );
  await first.run(left, 'sh print.sh', 'full');
  await first.run(closed, 'echo gone-$((1 + 1))', 'gone-2');
  await first.agent.client.call('terminal/close', { terminalId: closed.id });
  const places = (tabs) =>
    tabs.map(({ tab, column }) => [tab === left.tab, column === left.column]);
  expect(places(first.tabs)).toEqual([
    [true, true],
    [true, true],
    [true, false],
  ]);

  // Another Coppice leaves them alone while they are open.
  expect((await start(world)).tabs).toEqual([]);
  await first.agent.engine.close();
  expect(savedBy(world)).not.toMatch(new RegExp(`gone-2|full|${KEY.slice(-12)}`));
  if (process.platform !== 'win32')
    expect(filesOf(world).map((file) => statSync(file).mode & 0o777)).toEqual([
      0o600, 0o600, 0o600,
    ]);

  writeFileSync(filesOf(world)[0].replace(/[^/\\]*$/, 'damaged.json'), '{"cwd":');
  const second = await start(world);
  expect(places(second.tabs)).toEqual([
    [true, true],
    [true, true],
    [true, false],
  ]);
  const screen = await second.screen(second.tabs[0]);
  expect(screen).toMatch(/hidden key: OPENAI_API_KEY[^]*\[32mgreen[^]*\b50\b/);
  expect(screen).not.toContain('?1000h');
  await second.run(second.tabs[0], 'echo new-$((1 + 2))', 'new-3');
  for (const { id } of second.tabs)
    await second.agent.client.call('terminal/write', { terminalId: id, data: 'exit\n' });
  await expect.poll(() => filesOf(world)).toEqual([]);
});

test('what a crash leaves on disk brings the latest lines back, within the limit', async () => {
  const world = await createWorld();
  const first = await start(world);
  const tab = await first.open({ columns: 400 });
  await first.run(tab, `seq -f '%0390g' 4000; echo end-$((1 + 1))`, 'end-2');
  await expect.poll(() => savedBy(world).includes('end-2')).toBe(true);
  const [file] = filesOf(world);
  const { scrollback } = JSON.parse(readFileSync(file, 'utf8'));
  expect(scrollback.length).toBeGreaterThan(900_000);
  expect(scrollback.length).toBeLessThanOrEqual(1_000_000);

  // A copy has no lock, as after a crash.
  cpSync(file, file.replace('.json', '-left.json'));
  const second = await start(world);
  expect((await second.screen(second.tabs[0])).slice(-1000)).toMatch(/4000\s+end-2/);
});
