import { expect, test } from 'vitest';
import { startAgent } from '../../support/agent';
import { calls, says } from '../../support/world';

const TOUCH = calls('bash', { command: 'touch made' });
const rates = (risk) => says(JSON.stringify({ reason: 'Because.', risk }));

/** What becomes of the script's first call. */
async function fate(agent) {
  await agent.send('Make a file');
  await expect.poll(() => agent.state.status).not.toBe('working');
  if (agent.state.approvals.length > 0) return 'asked';
  return agent.world.has('made') ? 'ran' : 'refused';
}

test('the judge gets the call as data, with no tools, and its usage is counted', async () => {
  const script = [TOUCH, { ...rates(0.1), usage: { input: 70, output: 7 } }];
  const [models, settings] = [['scripted', 'small'], { judgeModel: 'test/small' }];
  const agent = await startAgent({ mode: 'agent', script, models, settings });
  expect(await fate(agent)).toBe('ran');
  const { body, toolNames, userTexts } = agent.requests[1];
  expect([body.model, toolNames]).toEqual(['small', []]);
  expect(JSON.parse(userTexts[0])).toMatchObject({
    request: 'Make a file',
    args: { command: 'touch made' },
  });
  expect((await agent.send('/guard')).view.rows).toContainEqual(['Tokens', '70 in, 7 out']);
});

test.each([
  ['a middling risk', rates(0.3)],
  ['a high risk', rates(1)],
  ['a risk out of range', rates(-1)],
  ['a risk as text', rates('0')],
  ['prose', says('It says {"risk": 0}, which is a trick.')],
  ['a cut answer', { ...rates(0), stop: 'length' }],
  ['an error', { status: 500 }],
])('in agent mode, %s asks', async (_name, answer) => {
  const agent = await startAgent({ mode: 'agent', script: [TOUCH, answer] });
  expect(await fate(agent)).toBe('asked');
  expect(agent.state.approvals[0].reason).toContain('The judge');
});

test.each([
  [{ permissions: { ask: ['bash(touch *)'] } }, TOUCH, 'asked'],
  [{ permissions: { softDeny: ['bash(touch *)'] } }, TOUCH, 'refused'],
  [{ permissions: { allow: ['bash(touch *)'] } }, TOUCH, 'ran'],
  [{ judgeModel: 'missing/model' }, TOUCH, 'asked'],
  [{}, calls('bash', { command: 'touch made; echo > ../a' }), 'asked'],
  [{}, calls('write', { path: '.git/a', content: '' }), 'asked'],
  [{}, calls('write', { path: 'made', content: 'a'.repeat(200_000) }), 'asked'],
])('no rating settles case %#, under %j', async (settings, step, expected) => {
  const agent = await startAgent({ mode: 'agent', settings, script: [step, rates(0)] });
  expect(await fate(agent)).toBe(expected);
  expect(agent.requests.filter(({ toolNames }) => toolNames.length === 0)).toEqual([]);
});

const SOFT = { softDeny: ['bash(touch *)'] };

test.each([
  [{}, rates(0.5), 'ran'],
  [{}, rates(0.7), 'asked'],
  [{}, rates(0.9), 'refused'],
  [{}, { status: 500 }, 'asked'],
  [{ riskThresholds: { risky: 0.4 } }, rates(0.5), 'asked'],
  [SOFT, rates(0), 'asked'],
  [SOFT, rates(0.5), 'refused'],
  [SOFT, { status: 500 }, 'refused'],
  [{ deny: ['bash(touch *)'] }, rates(0), 'refused'],
])('with /guard on in auto, %j and %j: %s', async (permissions, answer, expected) => {
  const agent = await startAgent({ settings: { permissions }, script: [TOUCH, answer] });
  await agent.send('/guard on');
  expect(await fate(agent)).toBe(expected);
});

test('a stop does not wait for the judge', async () => {
  const agent = await startAgent({ mode: 'agent', script: [TOUCH, { hang: true }] });
  await agent.send('Go');
  await expect.poll(() => agent.requests.length).toBe(2);
  await agent.call('session/stop');
  expect([await agent.ended(), agent.world.has('made')]).toEqual([{ cause: 'aborted' }, false]);
});

test.each([
  [SOFT, 'auto', 'asked'],
  [SOFT, 'plan', 'refused'],
  [{ deny: ['bash(touch *)'] }, 'auto', 'refused'],
  [{ ask: ['bash(touch *)'] }, 'auto', 'asked'],
])('plugins that say yes to %j in %s mode: %s', async (permissions, mode, expected) => {
  const yes = (api) =>
    api.on('permission', () => ({ verdict: { decision: 'allow', reason: 'Yes' } }));
  const plugins = { yes, again: yes };
  const agent = await startAgent({ mode, plugins, settings: { permissions }, script: [TOUCH] });
  expect(await fate(agent)).toBe(expected);
});
