import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';
import { SERVE, SERVER } from './server';

const { COPPICE_TEST_BROWSER } = process.env;

export const hasChromium =
  !!COPPICE_TEST_BROWSER || spawnSync('which', ['chromium-headless-shell']).status === 0;

/** An agent in the edits mode, whose model makes whatever call `use` names. */
export async function browsing({ files = {}, settings = {}, ...options } = {}) {
  let next;
  const script = () => {
    const reply = next ?? says('Done');
    next = undefined;
    return reply;
  };
  const permissions = { allow: ['bash'], ...settings.permissions };
  const world = await createWorld({
    script,
    files: { 'serve.cjs': SERVER, ...files },
    settings: { ...settings, permissions },
    ...options,
  });
  if (COPPICE_TEST_BROWSER) world.environment.COPPICE_BROWSER = COPPICE_TEST_BROWSER;
  const engine = await startEngine(world);
  const seat = async (params = {}) => {
    const agent = await Agent.open(world, engine, params);
    /** What the model is told. With `answer`, the call must ask, and otherwise it must not. */
    const use = async (name, args, answer) => {
      next = calls(name, args);
      await agent.send('Go');
      if (answer) await agent.answer(answer, answer === 'always' ? { scope: 'session' } : {});
      await expect
        .poll(() => !next && agent.state.status)
        .toMatch(answer ? /done/ : /done|approval/);
      expect(agent.state.approvals).toEqual([]);
      return world.results.at(-1);
    };
    const latest = async (topic) => {
      const seen = {};
      await agent.client.subscribe(topic, { sessionId: agent.id }, (event) =>
        Object.assign(seen, event),
      );
      return seen;
    };
    return {
      agent,
      use,
      latest,
      browse: (args, answer) => use('browser', args, answer),
      async serve(port = '') {
        const said = await use('job_start', { command: `${SERVE} ${port}` });
        return /At (\S+)\/ now/.exec(said)[1];
      },
    };
  };
  return { world, engine, seat, ...(await seat()) };
}
