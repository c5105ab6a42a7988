import headless from '@xterm/headless';
import { expect, onTestFinished, test } from 'vitest';
import { linesUpwards } from '../../../main/platform/processes/scrollback';
import { Terminal } from '../../../main/platform/processes/terminal';
import { createWorld } from '../../support/agent';

const linesOn = ({ buffer }) => [...linesUpwards(buffer.normal)].map(({ text }) => text).reverse();

test('other work goes on while a scrollback is read, and what changes the terminal waits', async () => {
  const { project, environment } = await createWorld({ git: false });
  const lines = Array.from({ length: 600 }, (_, at) => `${at} ${'ab'.repeat(at % 25)}`.trim());
  lines.splice(300, 0, 'wrapped'.repeat(400), '', '');
  const size = { columns: 20, rows: 5 };
  const job = { command: 'cat', scrollback: lines.join('\r\n') };
  const terminal = await Terminal.start(project, environment, size, job);
  onTestFinished(() => terminal.close());

  let [turns, picture] = [0, undefined];
  void terminal.picture().then((taken) => (picture = taken));
  terminal.resize({ columns: 50, rows: 5 });
  terminal.write('later\n');
  await new Promise((parsed) => terminal.screen.write('', parsed));
  for (; !picture; turns++) await new Promise(setImmediate);
  expect(turns).toBeGreaterThan(10);

  expect(picture.size).toEqual(size);
  const copy = new headless.Terminal({ cols: 20, scrollback: 5000, allowProposedApi: true });
  await new Promise((drawn) => copy.write(picture.scrollback, drawn));
  expect(linesOn(copy).slice(0, -1)).toEqual(lines);
  await expect.poll(() => terminal.lastLines()).toContain('later');
  expect(terminal.size.columns).toBe(50);
});
