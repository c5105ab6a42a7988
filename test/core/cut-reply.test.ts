import { expect, test } from 'vitest';
import { EventTranslator } from '../../main/hosts/cli/events';
import { startAgent } from '../support/agent';
import { says } from '../support/world';

const CUT = { text: 'The first ha', stop: 'length' };
const WARNING = { level: 'warning', text: 'The reply was cut off at the output limit.' };

test('a reply that the output limit cuts waits to go on, and is done with a warning for scripts', async () => {
  const agent = await startAgent({ git: false, script: [CUT, says('lf.')] });
  expect((await agent.run('Write')).cause).toBe('done');
  expect(agent.state.status).toBe('limit');
  expect(agent.rows.at(-1)).toMatchObject({ kind: 'end', cutOff: true });
  const translator = new EventTranslator();
  const notices = agent.events
    .flatMap((event) => translator.translate(event))
    .filter(({ type }) => type === 'notice');
  expect(notices.map(({ level, text }) => ({ level, text: String(text) }))).toEqual([WARNING]);

  await agent.call('session/continue');
  await agent.ended();
  expect(agent.requests[1].userTexts.at(-1)).toContain('cut off at the output limit. Go on');
  expect(agent.state.status).toBe('done');
});

test('the cut is still told if a message that waited takes the turn further', async () => {
  const script = async () => {
    if (agent.requests.length > 1) return says('Next.');
    await agent.send('And then');
    return CUT;
  };
  const agent = await startAgent({ git: false, script });
  expect(await agent.run('Write')).toEqual({ cause: 'done' });
  expect(agent.rows.filter(({ kind }) => kind === 'notice')).toMatchObject([WARNING]);
});
