import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { Agent, createWorld, startEngine } from './agent';
import { calls, says } from './world';

export { sandboxWorks } from './sandbox-works';

/** A world whose model runs whatever call it is sent as JSON. Its agents are in the edits mode. */
export async function sandboxedWorld({ sandbox = {}, settings = {}, prepare, ...options } = {}) {
  const script = ({ body }) => {
    const isNote = ({ content }) => typeof content === 'string' && content.startsWith('<note>');
    const last = body.messages.findLast((message) => message.role !== 'system' && !isNote(message));
    if (last.role === 'tool') return says('Done');
    const text = JSON.stringify(last.content).match(/run:([\w+/=]+)/)[1];
    return calls('bash', JSON.parse(Buffer.from(text, 'base64')));
  };
  const world = await createWorld({ script, settings: { ...settings, sandbox }, ...options });
  await prepare?.(world);
  const engine = await startEngine(world);
  const open = (params) => Shell.open(world, engine, params);
  return { world, engine, open, shell: await open() };
}

class Shell {
  constructor(agent) {
    this.agent = agent;
  }

  static async open(world, engine, params) {
    return new Shell(await Agent.open(world, engine, { choices: { mode: 'edits' }, ...params }));
  }

  /** What the model is told about the command. */
  async run(command, more = {}) {
    const { agent } = this;
    const ended = new Promise((resolve) => {
      const stop = agent.client.subscribe('session', { sessionId: agent.id }, ({ type }) => {
        if (type === 'run_end') resolve(stop.then((dispose) => dispose()));
      });
    });
    const encoded = Buffer.from(JSON.stringify({ command, ...more })).toString('base64');
    await agent.send(`run:${encoded}`);
    await ended;
    const own = agent.requests.findLast(({ body }) =>
      JSON.stringify(body).includes(`run:${encoded}`),
    );
    return own.toolResults.at(-1)?.text;
  }
}

export async function loopbackServer() {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.end('served\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { requests, host: `127.0.0.1:${server.address().port}` };
}

/** The ids of the processes whose command line holds `text`. */
export function processesWith(text) {
  const { stdout } = spawnSync('ps', ['-axww', '-o', 'pid=,ppid=,stat=,args='], {
    encoding: 'utf8',
  });
  const rows = stdout.split('\n').filter((line) => line.includes(text));
  return rows
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}
