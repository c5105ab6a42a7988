import { expect, test } from 'vitest';
import { obedient, withJobs } from '../jobs/support';
import { openProject } from '../landing/project';
import { Agent } from '../../support/agent';
import { sandboxWorks } from '../../support/sandbox';

// It ignores the port that it is offered, and prints another server's address before its own.
const SERVER = `console.log('Proxying to http://localhost:1/api ');
const server = require('http').createServer((_, out) => out.end('page'));
server.listen(0, '127.0.0.1', () => require('fs').writeFileSync('port', String(server.address().port)));`;

test.runIf(sandboxWorks && process.platform === 'linux')(
  'the window and the agent get the address at which the dev server really listens',
  async () => {
    const { planned, script } = obedient();
    const { world, engine, call, worktree } = await openProject({
      script,
      files: { 'serve.cjs': SERVER },
      settings: { sandbox: {} },
      worktree: { run: `'${process.execPath}' serve.cjs` },
    });
    const { path, read } = await worktree('one');
    const opened = await Agent.open(world, engine, { folder: path, choices: { mode: 'edits' } });
    const agent = await withJobs(opened, planned);
    let address;
    await agent.client.subscribe(
      'worktrees',
      { folder: world.project },
      ({ worktrees }) => (address = worktrees[0].server.address),
    );

    await call('worktree/serve', { name: 'one', running: true });
    await expect
      .poll(() => address === `http://localhost:${read('port')}`, { timeout: 30_000 })
      .toBe(true);
    expect(await agent.use('bash', { command: `curl -sS ${address}` })).toBe('page');
    expect(JSON.stringify(world.model.requests.at(-1).body)).toContain(`is at ${address}`);
  },
);
