import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { sandboxWorks } from '../../support/sandbox-works';
import { startWithPlugins } from './support';

// Answers each frame, which is four bytes of length and a body, with the body reversed.
const FRAMES = `let held = Buffer.of();
console.error('listening');
process.stdin.on('data', (more) => {
  held = Buffer.concat([held, more]);
  for (let end; held.length >= 4 && held.length >= (end = 4 + held.readUInt32BE()); held = held.subarray(end))
    process.stdout.write(Buffer.concat([held.subarray(0, 4), held.subarray(4, end).reverse()]));
});`;

function framed(body) {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(body.length);
  return Buffer.concat([length, body]);
}

describe.each([false, true])('with sandboxed: %s', (sandboxed) => {
  test.runIf(!sandboxed || sandboxWorks)('a long process speaks bytes or text', async () => {
    const plugin = 'export default (api) => { globalThis.lentApi = api; };';
    const settings = { sandbox: { enabled: true } };
    const agent = await startWithPlugins({ 'lend.js': plugin }, { settings });
    await agent.run('Go');
    const { world } = agent;
    const heard = { stdout: '', stderr: '' };
    const onOutput = (text, stream) => (heard[stream] += text);
    const start = (program, args, binary) =>
      globalThis.lentApi.experimental.startProcess(program, args, {
        cwd: world.project,
        sandboxed,
        binary,
        onOutput,
      });

    const server = await start(process.execPath, ['-e', FRAMES], true);
    const everyByte = Buffer.from(Array.from({ length: 1_000_000 }, (_, at) => at % 256));
    const bodies = [Buffer.of(0xff, 0xfe, 0, 0xc3), Buffer.of(), everyByte];
    const [answers, sent] = [buffer(server.stdout), Buffer.concat(bodies.map(framed))];
    await ReadableStream.from([sent.subarray(0, 2), sent.subarray(2)]).pipeTo(server.stdin);
    const expected = Buffer.concat(bodies.map((body) => framed(body.toReversed())));
    expect((await answers).equals(expected)).toBe(true);
    expect(await server.ended).toEqual({ exitCode: 0, signal: null });
    expect(heard).toEqual({ stdout: '', stderr: 'listening\n' });

    const brief = await start('sh', ['-c', "printf '\\377'; exit 3"], true);
    expect((await brief.ended).exitCode).toBe(3);
    expect([...(await buffer(brief.stdout))]).toEqual([255]);

    const script = 'read word; touch ../.coppice/outside; echo "$word"; sleep 100';
    const talker = await start('sh', ['-c', script]);
    talker.write('鷺\n');
    await expect.poll(() => heard.stdout).toBe('鷺\n');
    expect(world.has('../.coppice/outside')).toBe(!sandboxed);
    await talker.stop();
    expect((await talker.ended).signal).toMatch(/^SIG/);
    await expect(start('./missing', [])).rejects.toThrow('was not found');
  });
});
