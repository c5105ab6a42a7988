import { expect, test } from 'vitest';
import { parseAddress } from '../../../main/features/preview/addresses';
import { PageLog } from '../../../main/features/preview/page-log';
import { portsInListings } from '../../../main/platform/processes/listeners';
import { markOf } from '../../../main/platform/processes/marks';

test.each([
  ['5173', 'http://localhost:5173/'],
  [':5173/cart', 'http://localhost:5173/cart'],
  [' localhost:3000/a b ', 'http://localhost:3000/a%20b'],
  ['[::1]:3000', 'http://[::1]:3000/'],
  ['shop.example/cart', 'https://shop.example/cart'],
  ['/about?x=1', 'http://localhost:5173/about?x=1'],
  ['#top', 'http://localhost:5173/cart#top'],
])('"%s" is %s', (typed, meant) => {
  expect(parseAddress(typed, 'http://localhost:5173/cart').href).toBe(meant);
});

test.each([
  '',
  'app://coppice/',
  'chrome://settings',
  'view-source:file:///a',
  'data:text/html,x',
  'file://server/share',
  'http://name:password@shop.example/',
  `http://shop.example/${'a'.repeat(4000)}`,
])('the address %# is refused', (typed) => {
  expect(() => parseAddress(typed)).toThrow(/address/);
});

test('a flood of messages neither grows the log nor pushes an error out', () => {
  const log = new PageLog();
  log.add('error', 'Broken');
  log.add('error', 'Broken');
  for (let line = 0; line < 5000; line++) log.add('log', `${line}`.repeat(3000));
  expect(log.current).toHaveLength(300);
  expect(log.current[0]).toMatchObject({ text: 'Broken', times: 2 });
  expect(log.current.at(-1).text).toHaveLength(2000);
});

test("macOS's listings tell who holds each port, and who started it", async () => {
  const lsof = 'p30\nf21\ntIPv6\nn[::1]:5173\nf22\ntIPv4\nn*:3000\np40\nf5\ntIPv6\nn*:5432\n';
  const [shop, copy] = ['/a shop', '/a shop copy'].map((folder) => `MARK=${markOf(folder)}`);
  const ps = `  20     1 bash -c npm run dev ${shop} HOME=/u\n  30    20 next-server\n  40     1 postgres ${copy}\n`;
  const ports = (await portsInListings(lsof, ps)).map(({ host, port, line }) => [
    `${host} ${port}`,
    line.map(({ pid }) => pid),
    line.some((each) => each.has(shop)),
  ]);
  expect(ports).toEqual([
    ['::1 5173', [30, 20], true],
    ['127.0.0.1 3000', [30, 20], true],
    ['::1 5432', [40], false],
  ]);
});
