// The tests' own server as a program. Its one argument is JSON: `tools`, `noisy` and `stubborn`.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { toolNamed, untidyServer } from './untidy.mjs';

const { tools = [], noisy, stubborn } = JSON.parse(process.argv[2]);
const send = (message) => console.log(JSON.stringify(message));
const record = (pid) => appendFileSync(process.env.PIDS, `${pid}\n`);
const answer = untidyServer({
  tools,
  actions: {
    where: () => `${process.pid} ${process.cwd()}`,
    variable: ({ name }) => `<${process.env[name] ?? 'unset'}>`,
    hang: () => new Promise(() => console.error('Hanging')),
    crash() {
      console.error('Out of cheese');
      process.exit(3);
    },
    grow() {
      tools.splice(0, Infinity, toolNamed('grown'));
      send({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' });
    },
  },
});

record(process.pid);
if (stubborn) {
  process.on('SIGTERM', () => undefined);
  record(spawn('sleep', ['300'], { detached: true, stdio: 'ignore' }).pid);
}
createInterface({ input: process.stdin }).on('line', async (line) => {
  const message = JSON.parse(line);
  if (message.method === 'notifications/cancelled') console.error('Told to stop');
  if (noisy) console.log(`\x1b[32mwarming up\x1b[0m\r\n\n{"level":"debug"}\n${line}\nGot ${line}`);
  const reply = await answer(message);
  if (noisy) delete reply?.result?.serverInfo?.version;
  if (reply && noisy) process.stdout.write('No line break… ');
  if (reply) send(noisy ? { ...reply, error: reply.error ?? null } : reply);
});
