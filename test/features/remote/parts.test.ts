import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Home } from '../../../main/platform/config/home';
import { remoteCommands, remoteTopics } from '../../../main/features/remote/contract';
import { Channel } from '../../../main/features/remote/channel';
import { readAddress, sshArguments } from '../../../main/features/remote/invocation';
import { configuredHosts } from '../../../main/features/remote/ssh-config';
import { createWorld, startEngine } from '../../support/agent';

test.each([
  ['big', { destination: 'big' }],
  ['me@big.test:2222', { destination: 'me@big.test', port: 2222 }],
  ['me@corp.test@big', { destination: 'me@corp.test@big' }],
  ['[::1]:22', { destination: '::1', port: 22 }],
  ...['', '-v', 'me@-v', 'big -p 22', 'big;id', '$(id)', 'big\n', 'big:0', 'big:70000'].map(
    (text) => [text, undefined],
  ),
])('the address %j is read as %j', (text, address) => {
  expect(readAddress(text)).toEqual(address);
});

test('an address is never an option, and never part of the line that the host runs', () => {
  const plain = sshArguments({ address: 'big', command: '' });
  const unit = fc.constantFrom(...'aaabbb11-@:.[] ;$`\'"%=\n');
  const accepted = fc.string({ unit, minLength: 1, maxLength: 7 }).filter(readAddress);
  fc.assert(
    fc.property(accepted, (address) => {
      const [end, destination, line] = sshArguments({ address, command: '' }).slice(-3);
      expect([end, line]).toEqual(['--', plain.at(-1)]);
      expect(destination).toMatch(/^[\w:][\w.@:-]*$/);
      expect(destination.split('@').at(-1)).not.toMatch(/^-/);
    }),
  );
  expect(plain.slice(0, -1).join(' ')).not.toMatch(/HostKey|KnownHosts/i);
});

test('hosts are suggested from the SSH config and what it includes, without patterns', async () => {
  const world = await createWorld({ git: false });
  const config = 'Include conf.d/*.conf ~/more\nHost one "two" *.test !no # note\n  HostName x\n';
  world.write('../.ssh/config', config);
  world.write('../.ssh/conf.d/a.conf', 'host=three\r\nInclude config\r\n');
  world.write('../.ssh/conf.d/a.old', 'Host old\n');
  world.write('../more', 'Host four one\n');
  const hosts = await configuredHosts(new Home(world.environment), world.environment);
  expect(hosts).toEqual(['one', 'two', 'three', 'four']);
});

function openChannel() {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const channel = new Channel(input, output);
  const lines = [];
  channel.onLine = (line) => lines.push(line);
  return { channel, input, output, lines };
}

test('lines arrive whole however the bytes are cut', async () => {
  const line = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !text.includes('\n'));
  await fc.assert(
    fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 9 }), async (sent, size) => {
      const { channel, input, lines } = openChannel();
      const bytes = Buffer.from(sent.map((text) => `${text}\n\n`).join(''));
      for (let at = 0; at < bytes.length; at += size) input.write(bytes.subarray(at, at + size));
      input.end();
      await channel.closed;
      expect(lines).toEqual(sent);
    }),
    { numRuns: 50 },
  );
});

test('a channel beats, and closes once the other side has been silent for a while', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const { channel, input, output } = openChannel();
  channel.establish();
  for (let beat = 0; beat < 6; beat++) {
    input.write('\n');
    await vi.advanceTimersByTimeAsync(10_000);
  }
  expect(String(output.read())).toBe('\n'.repeat(6));
  await vi.advanceTimersByTimeAsync(40_000);
  expect(output.destroyed).toBe(true);
});

test('hosts are for the owner alone, and bad input leaves the list as it was', async () => {
  const definitions = Object.values({ ...remoteCommands, ...remoteTopics });
  expect(new Set(definitions.map(({ role }) => role))).toEqual(new Set(['owner']));

  const world = await createWorld({ git: false });
  world.environment.PATH = join(world.root, 'empty');
  const client = (await startEngine(world)).connect();
  const connect = (address, command) => client.call('remote/connect', { address, command });
  await expect(connect('-oProxyCommand=id')).rejects.toThrow('is not a host');
  await expect(connect('big', 'one\ntwo')).rejects.toThrow('must be one line');
  world.write('../.coppice/remote/hosts.json', '{"version":2}');
  await expect(connect('big')).rejects.toThrow('from a later Coppice');
  expect(world.read('../.coppice/remote/hosts.json')).toBe('{"version":2}');

  world.write('../.coppice/remote/hosts.json', '{"version":1,"hosts":[]}');
  let hosts;
  await client.subscribe('hosts', {}, (event) => (hosts = event.hosts));
  await connect('big');
  await expect.poll(() => hosts[0].problem).toContain('Install the OpenSSH client');
});
