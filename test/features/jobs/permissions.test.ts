import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MODES } from '../../../main/core/permissions';
import { decide } from '../../../main/platform/permissions/decide';
import { presetRules } from '../../../main/platform/permissions/presets';
import { rulesOf } from '../../../main/platform/permissions/rules';
import { shellParser } from '../../../main/platform/permissions/shell/parser';
import { readScript } from '../../../main/platform/permissions/shell/reader';
import { watchOverview } from '../history/support';
import { loopbackServer, sandboxWorks } from '../../support/sandbox';
import { jobWorld, notesIn, UNTIL_GO } from './support';

const parser = await shellParser();

function verdictOn(tool, { command, unsandboxed = false, lists, mode, presets = [], sandbox }) {
  const shell = {
    script: readScript(parser, command, '/home'),
    targets: new Map(),
    unsandboxed,
    tokenNames: [],
  };
  return decide(
    {
      tool,
      permissionsAs: tool === 'bash' ? undefined : 'bash',
      kind: 'exec',
      summary: command,
      targets: [],
      shell,
    },
    {
      mode,
      presets,
      rules: [...rulesOf(lists, 'test'), ...presetRules(presets)],
      folders: { workspace: '/project', home: '/home' },
      sandbox: sandbox ?? { active: false, strict: false },
    },
  );
}

test('a job gets the verdict that bash gets', () => {
  const rules = fc.subarray(['bash', 'bash(npm *)', 'bash(git push*)', 'bash(ls)']);
  const cases = fc.record({
    command: fc.constantFrom('ls', 'npm test', 'npm run dev; git push', 'sudo make', '$X > $Y'),
    unsandboxed: fc.boolean(),
    lists: fc.record({ allow: rules, ask: rules, deny: rules }, { requiredKeys: [] }),
    mode: fc.constantFrom(...MODES),
    presets: fc.subarray(['guard', 'tests', 'read-only-shell']),
    sandbox: fc.record({ active: fc.boolean(), strict: fc.boolean() }),
  });
  const same = (each) => {
    expect(verdictOn('job_start', each)).toEqual(verdictOn('bash', each));
  };
  fc.assert(fc.property(cases, same), { seed: 7, numRuns: 300 });
});

test('a rule that names job_start restricts it, and allows nothing', () => {
  const on = (mode, lists) => verdictOn('job_start', { command: 'make', mode, lists }).decision;
  expect(on('auto', { deny: ['job_start'] })).toBe('deny');
  expect(on('auto', { ask: ['job_*(make*)'] })).toBe('ask');
  expect(on('review', { allow: ['job_start'] })).toBe('ask');
});

describe.skipIf(process.platform === 'win32')('in a session', () => {
  test('what bash may not run is started neither by the tool nor by /bg', async () => {
    const settings = { permissions: { deny: ['bash(touch *)'] } };
    const { agent, world } = await jobWorld({ settings });
    expect(await agent.use('job_start', { command: 'true && touch a' })).toMatch(/^Refused.*rule/);
    await expect(agent.bg('start touch a')).rejects.toThrow(/Not started: The rule bash\(touch/);
    await agent.call('session/choose', { choices: { mode: 'plan' } });
    expect(await agent.use('job_start', { command: 'mkdir a' })).toMatch(/^Refused: Plan mode/);
    await expect(agent.bg('start mkdir a')).rejects.toThrow(/Plan mode/);

    await agent.call('session/choose', { choices: { mode: 'auto' } });
    world.configure({ tools: { disabled: ['bash'] } });
    expect(await agent.use('job_start', { command: 'mkdir a' })).toMatch(/bash tool is turned off/);
    expect([world.has('a'), agent.jobs]).toEqual([false, []]);
  });

  test("the card says that a job would stay; only a session's own is killed unasked", async () => {
    const { agent, open } = await jobWorld({ mode: 'review' });
    const refused = agent.use('job_start', { command: 'sleep 60', keep: true });
    expect(await agent.approval()).toMatchObject({
      reason: expect.stringContaining('go on after Coppice closes'),
      rules: ['bash(sleep 60)'],
    });
    await agent.answer('deny');
    await refused;

    await agent.bg('start sleep 60');
    const other = await open();
    const killing = other.use('job_kill', { id: 1 });
    expect((await other.approval()).preview.text).toBe('Job 1 (sleep 60) is running.');
    await other.answer('deny');
    await killing;
    expect(await agent.use('job_kill', { id: 1 })).toMatch(/was stopped/);
  });
});

describe.skipIf(!sandboxWorks)('in the sandbox', () => {
  const sandboxed = () => jobWorld({ mode: 'edits', settings: { sandbox: {} } });

  test('a job is confined, and one that is to stay must ask to be let out', async () => {
    const { agent, world } = await sandboxed();
    await agent.use('job_start', { command: `echo; touch inside; ${UNTIL_GO}; touch ../outside` });
    world.write('go', '');
    await agent.endOf(1);
    expect([world.has('inside'), world.has('../outside')]).toEqual([true, false]);

    const order = { command: 'touch ../outside', keep: true };
    expect(await agent.use('job_start', order)).toMatch(/^Not started: the sandbox ends/);
    expect(notesIn(world)[0]).toContain('call job_start again with "unsandboxed"');
    await expect(agent.bg('start --keep touch ../outside')).rejects.toThrow(/Add --unsandboxed/);
    const starting = agent.use('job_start', { ...order, unsandboxed: true });
    expect((await agent.approval()).reason).toMatch(/outside the sandbox.*after Coppice closes/);
    await agent.answer('allow');
    await starting;
    await agent.endOf(2);
    expect([world.has('../outside'), agent.job(2).sandbox]).toEqual([true, 'outside']);
  });

  test("in plan mode an agent stops the job that it started, and asks about another's", async () => {
    const { agent, open } = await jobWorld({ mode: 'plan', settings: { sandbox: {} } });
    expect(await agent.use('job_start', { command: `echo; ${UNTIL_GO}` })).toMatch(/is running/);
    const other = await open();
    const killing = other.use('job_kill', { id: 1 });
    await other.answer('deny');
    expect(await killing).toMatch(/denied/);
    expect(await agent.use('job_kill', { id: 1 })).toMatch(/^Job 1 .* (was stopped|ended)/);
  });

  test('a job asks about a new host, also while its agent is at rest', async () => {
    const { host, requests } = await loopbackServer();
    const { agent, world } = await sandboxed();
    await agent.use('job_start', {
      command: `echo; ${UNTIL_GO}; curl -sS --noproxy '' http://${host}/`,
    });
    const list = await watchOverview(agent.engine, world);
    world.write('go', '');
    expect((await agent.approval()).reason).toMatch(/^The background job 1 wants to reach/);
    await expect.poll(() => list.get(agent.id)?.status).toBe('approval');
    await agent.answer('allow');
    await expect.poll(() => list.get(agent.id).status).toBe('done');
    expect(await agent.endOf(1)).toMatchObject({ exitCode: 0 });
    expect([requests, agent.requests.length]).toEqual([['/'], 2]);
  });
});
