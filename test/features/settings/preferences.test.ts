import { expect, test } from 'vitest';
import { padded } from '../../../main/hosts/cli/columns';
import { startSpeaking } from '../../../main/hosts/speech';
import { createWorld, startAgent, startEngine } from '../../support/agent';

test('a theme that one Coppice saves reaches another on the same home', async () => {
  const world = await createWorld({ git: false });
  const [app, server] = [await startEngine(world), await startEngine(world)];
  const themes = [];
  const stop = await server
    .connect()
    .subscribe('preferences', {}, ({ theme }) => themes.push(theme));
  expect(themes).toEqual(['system']);
  await app.connect().call('settings/save', { key: ['theme'], value: 'light' });
  await expect.poll(() => themes).toEqual(['system', 'light']);
  stop();
});

test("the engine's copy of an open terminal counts ambiguous characters as the setting says", async () => {
  const agent = await startAgent({ git: false });
  const { client } = agent;
  const { id: terminalId } = await agent.call('terminal/open', { columns: 80, rows: 24 });
  const events = [];
  await client.subscribe('terminal', { terminalId }, (event) => events.push(event));
  const snapshot = async () => {
    let first;
    (await client.subscribe('terminal', { terminalId }, (event) => (first ??= event)))();
    return first;
  };
  /** The empty columns between "①é" and a mark in the tenth. */
  const gapBefore = async (mark) => {
    const data = `printf '\\n\\342\\221\\240e\\314\\201\\033[10G${mark}\\n'\n`;
    await client.call('terminal/write', { terminalId, data });
    const gap = async () =>
      new RegExp(`①e\u0301.\\[(\\d)C${mark}`).exec((await snapshot()).screen)?.[1];
    await expect.poll(gap).toBeDefined();
    return Number(await gap());
  };

  expect(await gapBefore('A')).toBe(7);
  await client.call('settings/save', { key: ['ambiguousWidth'], value: 'wide' });
  expect(await gapBefore('B')).toBe(6);
  expect(events).toContainEqual({ type: 'width', ambiguousWidth: 'wide' });
  expect((await snapshot()).ambiguousWidth).toBe('wide');
});

test.each([
  [undefined, '①→あa     '],
  ['wide', '①→あa   '],
])("the command line's columns with ambiguousWidth %s", async (ambiguousWidth, cell) => {
  const world = await createWorld({ git: false, settings: { ambiguousWidth } });
  await startSpeaking(world.environment);
  expect(padded('①→あa', 10)).toBe(cell);
});
